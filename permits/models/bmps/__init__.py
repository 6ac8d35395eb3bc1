"""Permanent stormwater practices: their agreements, their upkeep, and what the Village charges for doing it."""

from permits.models.bmps.agreement import Agreement, AgreementStep
from permits.models.bmps.charges import SpecialCharge, SpecialChargeStep
from permits.models.bmps.inventory import Practice, Responsibility
from permits.models.bmps.recording import Modification, Recording
from permits.models.bmps.upkeep import UpkeepEntry, UpkeepNotice, VillageWork

__all__ = [
    "Agreement",
    "AgreementStep",
    "Modification",
    "Practice",
    "Recording",
    "Responsibility",
    "SpecialCharge",
    "SpecialChargeStep",
    "UpkeepEntry",
    "UpkeepNotice",
    "VillageWork",
]
