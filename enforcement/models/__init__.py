from enforcement.models.appeal import Appeal, Consequence
from enforcement.models.citations import Citation, CitationAuthority, Deposit, DepositRate
from enforcement.models.complaint import Complaint
from enforcement.models.notices import Action, Fix, ReceiptCheck
from enforcement.models.offices import LegalOffices
from enforcement.models.remedies import Cost, EmergencyWork, Order, Referral
from enforcement.models.violation import PassedOver, Violation

__all__ = [
    "Action",
    "Appeal",
    "Citation",
    "CitationAuthority",
    "Complaint",
    "Consequence",
    "Cost",
    "Deposit",
    "DepositRate",
    "EmergencyWork",
    "Fix",
    "LegalOffices",
    "Order",
    "PassedOver",
    "ReceiptCheck",
    "Referral",
    "Violation",
]
