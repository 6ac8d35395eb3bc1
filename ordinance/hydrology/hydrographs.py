"""A sub-basin's hydrograph, by convolution with the NRCS unit hydrograph."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ordinance.hydrology import nrcs
from ordinance.hydrology.runoff import INITIAL_ABSTRACTION, retention

Series = NDArray[np.float64]

STEP_HOURS = 0.005
CU_FT_PER_ACRE_INCH = 3630
_PEAK_AT = 2 / 3  # Of the time of concentration.


@dataclass(frozen=True)
class Basin:
    acres: float
    curve_number: float
    tc_hours: float

    @property
    def drains_in_hours(self) -> float:
        """How long it runs after the rain stops."""
        return nrcs.unit_hydrograph()[-1][0] * _PEAK_AT * self.tc_hours


@cache
def _mass_curve() -> tuple[Series, Series]:
    """The share of a burst's runoff that has passed, against time over time to peak."""
    times, flows = np.array(nrcs.unit_hydrograph()).T
    fine = np.linspace(0, times[-1], 2001)
    ordinates = np.interp(fine, times, flows)
    passed = np.concatenate([[0], np.cumsum(ordinates[1:] + ordinates[:-1])])
    return fine, passed / passed[-1]


def hydrographs(
    basin: Basin, rains_in: Sequence[float], distribution: nrcs.Distribution | None = None, step: float = STEP_HOURS
) -> Series:
    """One row of cfs for each depth of rain, from hour 0 until the flow ends."""
    hours, shares = np.array(distribution or nrcs.mse3()).T
    fallen = np.outer(rains_in, np.interp(np.arange(math.ceil(hours[-1] / step) + 1) * step, hours, shares))
    stored = retention(basin.curve_number)
    excess = np.maximum(fallen - INITIAL_ABSTRACTION * stored, 0)
    bursts = np.diff(excess * excess / np.maximum(excess + stored, 1e-300), prepend=0)

    # Differences of the mass curve, not samples of the unit hydrograph, so that no step is too long to keep the volume.
    after = np.arange(math.ceil(basin.drains_in_hours / step) + 2) * step
    response = np.diff(np.interp(after / (_PEAK_AT * basin.tc_hours), *_mass_curve()))
    length = bursts.shape[1] + len(response) - 1
    size = 1 << (length - 1).bit_length()
    inches = np.fft.irfft(np.fft.rfft(bursts, size) * np.fft.rfft(response, size), size)[:, :length]
    inches[inches < 1e-13] = 0  # The transform's rounding noise.
    return inches * (basin.acres * CU_FT_PER_ACRE_INCH / (step * 3600))
