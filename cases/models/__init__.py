from cases.models.appeal_limit import AppealLimit
from cases.models.case import Case, CaseParcel, Counter, Hold, Parcel
from cases.models.documents import Document
from cases.models.events import Audience, Event, OpenMessage
from cases.models.handovers import Handover
from cases.models.letters import Delivery, Letter
from cases.models.mail import Mail
from cases.models.maps import BaseMap, Pin
from cases.models.money import AccountEntry, ContributionRate, Demand, FeeRate
from cases.models.office import ClosedDay, Contact, Office
from cases.models.parties import Invitation, Party
from cases.models.search_card import IndexCard

__all__ = [
    "AccountEntry",
    "AppealLimit",
    "Audience",
    "BaseMap",
    "Case",
    "CaseParcel",
    "ClosedDay",
    "Contact",
    "ContributionRate",
    "Counter",
    "Delivery",
    "Demand",
    "Document",
    "Event",
    "FeeRate",
    "Handover",
    "Hold",
    "IndexCard",
    "Invitation",
    "Letter",
    "Mail",
    "Office",
    "OpenMessage",
    "Parcel",
    "Party",
    "Pin",
]
