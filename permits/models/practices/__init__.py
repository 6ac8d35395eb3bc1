"""Permanent stormwater practices: their agreements, their upkeep, and what the Village charges for doing it."""

from permits.models.practices.charges import SpecialCharge, SpecialChargeStep

__all__ = ["SpecialCharge", "SpecialChargeStep"]
