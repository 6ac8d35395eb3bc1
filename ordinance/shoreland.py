"""How much hard surface a lot near navigable water may have (316-35 to 316-41)."""

from dataclasses import dataclass
from decimal import ROUND_FLOOR, ROUND_UP, Decimal
from enum import StrEnum

from ordinance.law import Law, figure_text
from ordinance.screening import Reason


class Outcome(StrEnum):
    NOT_APPLICABLE = "not_applicable"
    ALLOWED = "allowed"
    ALLOWED_AS_EXISTING = "allowed_as_existing"
    NEEDS_MITIGATION = "needs_mitigation"
    OVER_LIMIT = "over_limit"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    Outcome.NOT_APPLICABLE: "The shoreland limits do not reach this lot",
    Outcome.ALLOWED: "Allowed",
    Outcome.ALLOWED_AS_EXISTING: "Allowed as lawful existing surface",
    Outcome.NEEDS_MITIGATION: "Allowed with a mitigation plan",
    Outcome.OVER_LIMIT: "Over the limit",
}


@dataclass(frozen=True)
class Lot:
    lot_sq_ft: Decimal
    outlot_sq_ft: Decimal = Decimal(0)
    riparian: bool = False
    entirely_within_300_ft: bool = False
    impervious_sq_ft: Decimal = Decimal(0)  # Within reach of the water, treated surfaces included.
    treated_sq_ft: Decimal = Decimal(0)
    impervious_beyond_sq_ft: Decimal = Decimal(0)
    lawful_existing_sq_ft: Decimal = Decimal(0)

    def __post_init__(self) -> None:
        if self.lot_sq_ft <= 0:
            raise ValueError("The lot must have an area.")
        if self.treated_sq_ft > self.impervious_sq_ft:
            raise ValueError("The treated surface cannot be more than the hard surface that it is part of.")

    @property
    def whole_sq_ft(self) -> Decimal:
        return self.lot_sq_ft + self.outlot_sq_ft

    @property
    def counted_sq_ft(self) -> Decimal:
        return self.impervious_sq_ft - self.treated_sq_ft


@dataclass(frozen=True)
class ShorelandFinding:
    lot: Lot
    percent: Decimal
    outcome: Outcome
    # Square feet that can still be added. Negative is the amount over.
    left_without_mitigation: Decimal
    left_at_most: Decimal
    reasons: tuple[Reason, ...]

    @property
    def percent_text(self) -> str:
        return percent_text(self.percent)

    @property
    def has_treated_surface(self) -> bool:
        return self.lot.treated_sq_ft > 0


def percent_text(percent: Decimal) -> str:
    """Rounded up, so that a lot just over a limit never reads as on it."""
    return f"{figure_text(percent.quantize(Decimal('0.01'), ROUND_UP))}%"


def check_lot(lot: Lot, law: Law) -> ShorelandFinding:
    percent, outcome = lot.counted_sq_ft * 100 / lot.whole_sq_ft, _outcome(lot, lot.counted_sq_ft, law)
    sum_shown = (
        f"{figure_text(lot.counted_sq_ft)} sq ft of untreated hard surface within {law.figures['shoreland_reach']} of "
        f"the water, on {figure_text(lot.whole_sq_ft)} sq ft of land, is {percent_text(percent)}."
    )
    reasons = [_explain(outcome, lot, law)]
    if outcome is not Outcome.NOT_APPLICABLE:
        reasons.insert(0, Reason(law.cite("shoreland_calculation"), sum_shown))
        if lot.treated_sq_ft:
            text = f"The {figure_text(lot.treated_sq_ft)} sq ft that is treated is left out only under a permit."
            reasons.append(Reason(law.cite("shoreland_treated"), text))
        reasons += _state_rule_note(lot, outcome, law)
    left = [
        (max(_limit(lot, law, name), lot.lawful_existing_sq_ft) - lot.counted_sq_ft).quantize(Decimal(1), ROUND_FLOOR)
        for name in ("shoreland_standard", "shoreland_maximum")
    ]
    return ShorelandFinding(lot, percent, outcome, left[0], left[1], tuple(reasons))


def _limit(lot: Lot, law: Law, name: str) -> Decimal:
    return lot.whole_sq_ft * law.figures[name].value / 100


def _outcome(lot: Lot, counted: Decimal, law: Law) -> Outcome:
    """Compares square feet, so that no rounding of a percentage decides."""
    if not (lot.riparian or lot.entirely_within_300_ft):
        return Outcome.NOT_APPLICABLE
    if counted <= _limit(lot, law, "shoreland_standard"):
        return Outcome.ALLOWED
    if counted <= lot.lawful_existing_sq_ft:
        return Outcome.ALLOWED_AS_EXISTING
    return Outcome.NEEDS_MITIGATION if counted <= _limit(lot, law, "shoreland_maximum") else Outcome.OVER_LIMIT


def _explain(outcome: Outcome, lot: Lot, law: Law) -> Reason:
    reach, standard, maximum = (law.figures[f"shoreland_{name}"] for name in ("reach", "standard", "maximum"))
    match outcome:
        case Outcome.NOT_APPLICABLE:
            return Reason(reach.section, f"The limits cover only lots on the water, or wholly within {reach} of it.")
        case Outcome.ALLOWED:
            return Reason(standard.section, f"Up to {standard} needs no mitigation.")
        case Outcome.ALLOWED_AS_EXISTING:
            return Reason(
                law.cite("shoreland_existing"),
                f"That is no more than the {figure_text(lot.lawful_existing_sq_ft)} sq ft that was lawfully there. "
                "You may repair those surfaces, replace them in the same building envelope, or move them within the "
                "setbacks.",
            )
        case Outcome.NEEDS_MITIGATION:
            return Reason(maximum.section, f"Above {standard} and up to {maximum}, a permit needs a mitigation plan.")
        case Outcome.OVER_LIMIT:
            return Reason(maximum.section, f"No permit can allow more than {maximum}. Remove or treat some surface.")


def _state_rule_note(lot: Lot, outcome: Outcome, law: Law) -> list[Reason]:
    whole_lot = lot.counted_sq_ft + lot.impervious_beyond_sq_ft
    # The lawful baseline was measured near the water only, so it cannot speak for the whole lot.
    if outcome is Outcome.ALLOWED_AS_EXISTING or (by_state := _outcome(lot, whole_lot, law)) is outcome:
        return []
    text = (
        f"Today's state rule counts hard surface on the whole lot. That gives "
        f"{percent_text(whole_lot * 100 / lot.whole_sq_ft)}: {by_state.label.lower()}. Ask the office which applies."
    )
    return [Reason(law.cite("shoreland_state_rule"), text)]
