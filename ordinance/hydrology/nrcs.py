"""The NRCS reference figures in `nrcs.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

Distribution = list[tuple[float, float]]  # The hour, and the share of the rain that has fallen by then.


@cache
def _figures() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("nrcs.toml").read_text("utf-8"))


def mse3() -> Distribution:
    return [(tenth / 10, share) for tenth, share in enumerate(_figures()["mse3"])]


def unit_hydrograph() -> list[list[float]]:
    return _figures()["unit_hydrograph"]


def titles(table: str) -> dict[str, str]:
    """The rows of "covers" or "surfaces", by key."""
    return {key: row["title"] for key, row in _figures()[table].items()}


def cover_number(cover: str, soil_group: str) -> int:
    return _figures()["covers"][cover]["numbers"]["ABCD".index(soil_group)]


def sheet_flow_n(surface: str) -> float:
    return _figures()["surfaces"][surface]["n"]
