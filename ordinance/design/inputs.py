"""What the second opinion needs to compute the flows itself."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator

from ordinance.design.rows import Choice, Name, Number, Row, SoilGroup, column, named, percent
from ordinance.hydrology import nrcs

LONGEST_TC_MINUTES = 600
_LEAST_N, _FLATTEST = Decimal("0.005"), Decimal("0.00001")


@dataclass(frozen=True)
class FromTable:
    """Checks that a column's value is a key in one of the NRCS tables."""

    table: str

    def __call__(self, key: str | None) -> str | None:
        if key is not None and key not in nrcs.titles(self.table):
            raise ValueError(f"choose one of: {', '.join(nrcs.titles(self.table))}")
        return key


CoverKey = Annotated[str | None, AfterValidator(FromTable("covers"))]
SurfaceKey = Annotated[str | None, AfterValidator(FromTable("surfaces"))]


class Period(Choice):
    BEFORE = "before", "Before"
    AFTER = "after", "After"


class SubBasin(Row):
    name: Name = named("Sub-basin")
    period: Period | None = column("Before or after development")
    drains_to: Name = column("Drains to", default="")
    acres: Number = column("Area", "acres", gt=0, le=100_000)
    curve_number: Number = column("Curve number", ge=1, le=100)
    tc_minutes: Number = column("Time of concentration", "min", gt=0, le=LONGEST_TC_MINUTES)


class Cover(Row):
    basin: Name = named("Sub-basin")
    cover: CoverKey = column("Cover")
    soil_group: SoilGroup | None = column("Soil group")
    acres: Number = column("Area", "acres", gt=0, le=100_000)
    curve_number: Number = column("Or its curve number", ge=1, le=100)
    impervious_percent: Number = percent("Impervious, besides the cover")
    unconnected_percent: Number = percent("Of that, unconnected")


class FlowKind(Choice):
    SHEET = "sheet", "Sheet"
    UNPAVED = "unpaved", "Shallow, unpaved"
    PAVED = "paved", "Shallow, paved"
    CHANNEL = "channel", "Channel or pipe"


class Segment(Row):
    basin: Name = named("Sub-basin")
    kind: FlowKind | None = column("Flow")
    length_ft: Number = column("Length", "ft", gt=0, le=100_000)
    slope: Number = column("Slope", "ft/ft", ge=_FLATTEST, le=1)
    surface: SurfaceKey = column("Sheet flow surface")
    n: Number = column("Or Manning's n", ge=_LEAST_N, le=1)
    area_sq_ft: Number = column("Channel flow area", "sq ft", gt=0)
    perimeter_ft: Number = column("Wetted perimeter", "ft", gt=0)


class PondRow(Row):
    name: Name = named("Pond")
    drains_to: Name = column("Drains to", default="")


class Stage(Row):
    pond: Name = named("Pond")
    elevation_ft: Number = column("Elevation", "ft", le=20_000)
    storage_cu_ft: Number = column("Total storage", "cu ft")
    outflow_cfs: Number = column("Outflow, if rated", "cfs")


class OutletKind(Choice):
    ORIFICE = "orifice", "Round orifice"
    SHARP_WEIR = "sharp_weir", "Sharp-crested weir"
    BROAD_WEIR = "broad_weir", "Broad-crested weir"


class Outlet(Row):
    pond: Name = named("Pond")
    kind: OutletKind | None = column("Outlet")
    elevation_ft: Number = column("Invert or crest", "ft", le=20_000)
    diameter_in: Number = column("Orifice diameter", "in", gt=0, le=240)
    length_ft: Number = column("Weir length", "ft", gt=0, le=10_000)
    coefficient: Number = column("Coefficient", gt=0, le=5)


class Conduit(Row):
    name: Name = named("Channel or pipe")
    slope: Number = column("Slope", "ft/ft", ge=_FLATTEST, le=1)
    n: Number = column("Manning's n", ge=_LEAST_N, le=1)
    design_cfs: Number = column("Design flow", "cfs", gt=0)
    diameter_in: Number = column("Pipe diameter", "in", gt=0, le=240)
    bottom_ft: Number = column("Channel bottom width", "ft", le=1000)
    side_slope: Number = column("Sides, horizontal to 1", le=100)
    depth_ft: Number = column("Channel depth", "ft", gt=0, le=100)
