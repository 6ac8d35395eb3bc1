from permits.models import construction, practices
from permits.models.assurance import Assurance, AssuranceEntry
from permits.models.close_out import ReleaseFinding
from permits.models.permit import Permit

__all__ = ["Assurance", "AssuranceEntry", "Permit", "ReleaseFinding", "construction", "practices"]
