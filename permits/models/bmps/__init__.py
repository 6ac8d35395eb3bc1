"""Permanent stormwater practices: their agreements, their upkeep, and what the Village charges for doing it."""

from permits.models.practices.agreement import Agreement, AgreementStep
from permits.models.practices.charges import SpecialCharge, SpecialChargeStep
from permits.models.practices.inventory import Practice, Responsibility
from permits.models.practices.recording import Modification, Recording
from permits.models.practices.upkeep import UpkeepEntry, UpkeepNotice, VillageWork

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
