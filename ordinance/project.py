"""The facts about a project that the ordinance turns on."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from ordinance.law import Law


class LandDivision(StrEnum):
    NONE = "none"
    CSM = "csm"
    SUBDIVISION = "subdivision"


class Activity(StrEnum):
    GENERAL = "general"
    AGRICULTURE = "agriculture"
    STATE_PROJECT = "state_project"
    SEPTIC = "septic"
    ONE_TWO_FAMILY = "one_two_family"
    NONMETALLIC_MINING = "nonmetallic_mining"
    PLOWED_OR_BORED_UTILITY = "plowed_or_bored_utility"


@dataclass(frozen=True)
class Project:
    disturbed_sq_ft: Decimal = Decimal(0)
    excavation_cu_yd: Decimal = Decimal(0)
    fill_cu_yd: Decimal = Decimal(0)
    linear_ft: Decimal = Decimal(0)
    new_impervious_sq_ft: Decimal = Decimal(0)
    other_impervious_sq_ft: Decimal = Decimal(0)
    built_since_1998_sq_ft: Decimal = Decimal(0)
    new_road: bool = False
    bmp_maintenance: bool = False
    publicly_funded: bool = False
    land_division: LandDivision = LandDivision.NONE
    activity: Activity = Activity.GENERAL

    @property
    def planned_impervious_sq_ft(self) -> Decimal:
        """Hard surface still to be added, across the whole common plan of development."""
        return self.new_impervious_sq_ft + self.other_impervious_sq_ft

    def is_large(self, law: Law) -> bool:
        """Exactly one acre is large: the chapter elsewhere says "one acre or greater"."""
        return self.disturbed_sq_ft >= law.figures["large_site"].value
