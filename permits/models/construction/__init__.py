"""A site under construction. Notices belong to a permit; the log belongs to the case, and serves all its phases."""

from permits.models.construction.log import Condition, Excuse, Inspection, LogPlace, Rainfall, Repair, Strike
from permits.models.construction.work import Duty, NoticePoint, SiteNotice, Work

__all__ = [
    "Condition",
    "Duty",
    "Excuse",
    "Inspection",
    "LogPlace",
    "NoticePoint",
    "Rainfall",
    "Repair",
    "SiteNotice",
    "Strike",
    "Work",
]
