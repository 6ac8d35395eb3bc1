"""The made-up village's settings, staff, fees and lists. None of it describes a real office."""

from datetime import date

from accounts.models import Role, User
from cases.models import Contact, FeeRate
from demo.people import PERSONAS
from office.settings import configuration, fee_schedule, lists
from reviews.models import StandardText

TOWN = "Example Lake, WI 53000"
SECOND_REVIEWER = ("Dana Lindqvist", "dana@consulting.example")

SETTINGS = {
    "name": "Village of Example Lake",
    "department": "Stormwater and Erosion Control",
    "address": f"100 Village Hall Road\n{TOWN}",
    "phone": "262-555-0100",
    "email": "stormwater@examplelake.example",
    "signer_name": PERSONAS["reviewer"].name,
    "signer_title": "Village Engineer",
    "payment_instructions": "Mail or bring a check payable to the Village of Example Lake, with the case number on it.",
    "holidays": [
        "New Year's Day",
        "Memorial Day",
        "Independence Day",
        "Labor Day",
        "Thanksgiving Day",
        "Day after Thanksgiving",
        "Christmas Eve",
        "Christmas Day",
    ],
    "move_holidays_off_weekends": True,
    "calendar_confirmed": True,
    "administers_shoreland": True,
    "mail_host": "mail.examplelake.example",
    "mail_from": "stormwater@examplelake.example",
}
FEES: dict[str, dict[str, int]] = {
    FeeRate.Item.SMALL_PERMIT: {"flat_cents": 150_00},
    FeeRate.Item.LARGE_PERMIT: {"flat_cents": 400_00, "per_acre_cents": 50_00},
    FeeRate.Item.STORMWATER_PLAN: {"flat_cents": 600_00, "per_hour_cents": 120_00},
    FeeRate.Item.PRELIMINARY_LETTER: {"flat_cents": 300_00},
    FeeRate.Item.CERTIFICATION: {"flat_cents": 200_00},
    FeeRate.Item.APPLICABILITY_EXEMPTION: {"flat_cents": 75_00},
    FeeRate.Item.TECHNICAL_EXEMPTION: {"flat_cents": 250_00},
    FeeRate.Item.AMENDMENT: {"flat_cents": 75_00},
    FeeRate.Item.TRANSFER: {"flat_cents": 100_00},
    FeeRate.Item.SHORELAND: {"flat_cents": 125_00},
}
# Practice, unit and cents.
CONTRIBUTIONS = [
    ("Infiltration basin", "square foot", 4_50),
    ("Rain garden", "square foot", 12_00),
    ("Wet detention pond", "acre served", 6500_00),
]
# Kind, name, street and email. The DNR has no email, so that its copies show in the print tray.
CONTACTS = [
    (Contact.Kind.DNR, "DNR Storm Water Program (example office)", "1 Sample Plaza", ""),
    (Contact.Kind.REVIEW_AUTHORITY, "Village Plan Commission", "100 Village Hall Road", "plan@examplelake.example"),
    (Contact.Kind.REVIEW_AUTHORITY, "Example County Zoning", "20 Courthouse Square", "zoning@county.example"),
]
# Section and text, by title.
COMMENTS = {
    "Tracking pad": ("195-9C(1)", "Show a stone pad where trucks will leave the site, with its length and depth."),
    "Inlet protection": ("195-9C(3)", "Show how each culvert and storm drain below the work will be kept free of mud."),
    "Soil piles": ("195-9C(4)", "Move the soil pile at least 25 feet from any road, ditch, wetland or water."),
    "Dewatering": ("195-9C(9)", "Say where pumped water will go, and how the mud will be taken out of it first."),
    "Contours": ("195-10C(9)", "Show the existing ground with contours no more than 2 feet apart."),
    "Wetland boundary": ("195-10C(11)", "Have the wetland boundary checked in the field, and say who did it and when."),
    "Maintenance access": ("195-10G(7)", "Show a lane to the pond's outlet, in an easement at least 15 feet wide."),
    "Soil borings": ("195-10G(8)", "Add a soil boring at each basin, with its elevation and the depth to groundwater."),
}
CONDITIONS = {
    "Meeting before work": ("195-8A(12)", "Meet our inspector on the site, with your contractor, before any grading."),
    "Pond first": ("195-8A(12)", "Build the pond and its outlet before stripping the rest of the site."),
    "Street sweeping": ("195-9C(13)", "Sweep any soil off the road before the end of each workday."),
    "Winter cover": ("195-9C(15)", "If work will stop for the winter, mulch or mat all bare ground first."),
}


def add_user(name: str, email: str, *roles: str) -> User:
    """Without a password: the demo's own page is the only way in."""
    user = User(name=name, email=email, email_confirmed=True)
    user.set_roles(roles)
    user.set_unusable_password()
    user.save()
    return user


def set_up(since: date) -> None:
    users = {
        role: add_user(persona.name, persona.email, *([role] if role in Role.values else []))
        for role, persona in PERSONAS.items()
    }
    add_user(*SECOND_REVIEWER, Role.REVIEWER)
    actor = users["administrator"]
    configuration.change(SETTINGS, actor=actor)
    configuration.send_test_mail(actor=actor)
    fee_schedule.set_fees(FEES, effective_on=since, actor=actor)
    for practice, unit, cents in CONTRIBUTIONS:
        fee_schedule.set_contribution_rate(practice=practice, unit=unit, cents=cents, effective_on=since, actor=actor)
    for kind, name, street, email in CONTACTS:
        lists.keep(Contact(kind=kind, name=name, address=f"{street}\n{TOWN}", email=email), actor=actor)
    for use, library in ((StandardText.Use.COMMENT, COMMENTS), (StandardText.Use.CONDITION, CONDITIONS)):
        for title, (section, text) in library.items():
            lists.keep(StandardText(use=use, title=title, section=section, text=text), actor=actor)
