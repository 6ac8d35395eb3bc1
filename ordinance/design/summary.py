"""A whole design summary. The sizes are bounded, so that no summary takes long to check."""

from typing import Any, Literal

from pydantic import Field, field_validator

from ordinance.design import figures, inputs
from ordinance.design.rows import Row, key_of, table

MOST_POINTS = 12
# The tables that a site may simply have nothing for.
Absent = Literal["predevelopment", "practices", "waters", "roads", "channels", "buildings", "access"]
# The column that no two rows of a table may share.
UNIQUE = {
    **dict.fromkeys(("peaks", "pollutants", "infiltration"), "point"),
    **dict.fromkeys(("practices", "waters", "roads", "channels", "buildings", "access"), "name"),
    **dict.fromkeys(("basins", "ponds", "conduits"), "name"),
}


class Summary(Row):
    erosion: figures.Erosion = Field(figures.Erosion(), title="Erosion control")
    rainfall: figures.Rainfall = Field(figures.Rainfall(), title="24-hour rainfall in the model")
    predevelopment: list[figures.Predevelopment] = table("Predevelopment curve numbers", 40)
    peaks: list[figures.Peaks] = table("Peak flows", MOST_POINTS)
    pollutants: list[figures.Pollutants] = table("Pollutant reduction", MOST_POINTS)
    fueling: figures.Fueling = Field(figures.Fueling(), title="Fueling and vehicle maintenance areas")
    infiltration: list[figures.Infiltration] = table("Infiltration volumes", MOST_POINTS)
    practices: list[figures.Practice] = table("Infiltration practices", 20)
    waters: list[figures.Water] = table("Lakes, streams, wetlands and channels", 20)
    roads: list[figures.Road] = table("Streets and crossings", 20)
    channels: list[figures.Channel] = table("Open channels", 20)
    buildings: list[figures.Building] = table("Buildings", 60)
    access: list[figures.Access] = table("Maintenance access", 20)
    none_on_site: list[Absent] = Field(default_factory=list, max_length=10)

    basins: list[inputs.SubBasin] = table("Sub-basins", 30)
    covers: list[inputs.Cover] = table("Covers, for a weighted curve number", 100)
    segments: list[inputs.Segment] = table("Flow segments, for a time of concentration", 100)
    ponds: list[inputs.PondRow] = table("Ponds", 8)
    stages: list[inputs.Stage] = table("Stage and storage", 160)
    outlets: list[inputs.Outlet] = table("Outlets", 32)
    conduits: list[inputs.Conduit] = table("Channels and pipes", 40)

    @field_validator(*UNIQUE)
    @classmethod
    def _each_once(cls, rows: list[Row], info: Any) -> list[Row]:
        names = [key_of(getattr(row, UNIQUE[info.field_name])) for row in rows]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two rows are named “{repeated[0]}”")
        return rows

    @property
    def points(self) -> list[str]:
        """Every discharge point that any table names. Each must meet the standards by itself (195-10D)."""
        names: dict[str, str] = {}
        for rows in (self.peaks, self.pollutants, self.infiltration):
            for row in rows:
                names.setdefault(key_of(row.point), row.point)
        return list(names.values())

    @property
    def is_empty(self) -> bool:
        return not self.stored()

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
