from permits.models import bmps, construction
from permits.models.assurances import Assurance, AssuranceEntry
from permits.models.close_out import ReleaseFinding
from permits.models.old_permit import OldPermit
from permits.models.permit import Permit
from permits.models.shoreland import ShorelandPermit
from permits.models.versions import PermitVersion

__all__ = [
    "Assurance",
    "AssuranceEntry",
    "OldPermit",
    "Permit",
    "PermitVersion",
    "ReleaseFinding",
    "ShorelandPermit",
    "bmps",
    "construction",
]
