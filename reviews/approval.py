from pydantic import BaseModel

from permits.terms import Terms


class Approval(BaseModel):
    """What a reviewer decides in approving. Each kind of application uses the parts that fit it."""

    remarks: str = ""
    terms: Terms | None = None
    amends: Terms | None = None  # The permit's terms when an amendment was decided.
    issue_when_ready: bool = True
    conditions: list[str] = []
    provisions: str = ""
    criteria_met: list[str] = []
    watershed: str = ""
    superseded: list[int] = []  # The approved plans that a plan change replaces.
    release_cents: int = 0
    setbacks_confirmed: bool = False
    contribution: list[tuple[str, int]] = []  # What for, and cents.
