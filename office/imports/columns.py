"""The columns of each kind of spreadsheet, and the headings that offices give them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from cases.law import law
from office.imports import values

KINDS = {"permits": "Permits", "assurances": "Financial assurances", "bmps": "Stormwater BMPs"}
NOUNS = {"permits": "permit", "assurances": "assurance", "bmps": "BMP"}


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    read: Callable[[str], Any]
    also: str = ""  # Other headings, separated by commas.
    hint: str = ""
    required: bool = False

    @property
    def headings(self) -> set[str]:
        return {heading_key(name) for name in [self.label, *self.also.split(",")] if name}


def heading_key(heading: str) -> str:
    """Letter case, spacing, punctuation and words such as "date" or "no." make no difference."""
    words = ["number" if word in ("no", "num", "nbr") else word for word in values.plain(heading).split()]
    return "".join(word for word in words if word not in ("of", "on", "the", "usd", "required")).replace("date", "")


_PERMIT = Column("permit", "Permit number", values.number, "permit,permit id,file number")
_SITE = (
    Column("project", "Project", values.text(120), "project name,site name,development,subdivision"),
    Column("address", "Site address", values.text(200), "address,street address,site,property address,project address"),
    Column(
        "tax_keys",
        "Tax keys",
        values.tax_keys,
        "tax key,tax key number,tax id,parcel,parcels,parcel number,parcel id,pin",
        "Separate several with commas.",
    ),
)
_MAIL = (
    Column("street", "Mailing address", values.text(200, lines=True), "owner address,mail address,street"),
    Column("city", "City", values.text(60), "mailing city,owner city,city state zip"),
    Column("state", "State", values.text(20), "st,mailing state"),
    Column("zip", "ZIP", values.zip_code, "zip code,postal code"),
    Column("phone", "Phone", values.text(40), "telephone,phone number,owner phone"),
)
_NOTES = Column("notes", "Notes", values.text(5000, lines=True), "note,comments,remarks", "Only staff see these.")

_PERMIT_STATUS = {
    "active": "active,open,issued,in force,current",
    "expired": "expired",
    "revoked": "revoked",
    "terminated": "terminated,closed,closed out,complete,completed,final,finaled",
    "void": "void,voided,canceled,cancelled,withdrawn",
}
_PERMITS = (
    replace(_PERMIT, also=f"{_PERMIT.also},number", required=True),
    *_SITE,
    Column("owner", "Owner", values.text(200), "owner name,landowner,property owner,applicant,permittee", "", True),
    *_MAIL,
    Column("email", "Email", values.email, "email address,owner email"),
    Column("work", "Work", values.text(2000, lines=True), "description,project description,description of work"),
    Column("acres", "Acres disturbed", values.acres, "acres,acreage,disturbed acres,area acres,disturbed area acres"),
    Column(
        "sq_ft",
        "Square feet disturbed",
        values.square_feet,
        "sq ft,square feet,disturbed sq ft,sq ft disturbed,area sq ft,disturbed area sq ft",
        "Give this or the acres.",
    ),
    Column("stormwater_plan", "Stormwater plan", values.yes_or_no, "swmp,stormwater management plan", "Yes or no."),
    Column("publicly_funded", "Publicly funded", values.yes_or_no, "public project", "Yes or no."),
    Column("issued_on", "Issued", values.day, "issue,permit date,permit issued", required=True),
    Column("expires_on", "Expires", values.day, "expiry,expiration,exp", "Needed unless the permit has ended."),
    Column(
        "status",
        "Status",
        values.one_of(_PERMIT_STATUS),
        "permit status",
        "Active, expired, revoked, terminated or void. If empty, the dates decide.",
    ),
    Column("ended_on", "Closed", values.day, "close,closed out,terminated,termination,completed"),
    _NOTES,
)

_FORMS = {
    "cash": "cash,cash deposit,deposit,check,cashier's check,certified check,cash bond",
    "bond": "bond,surety,surety bond,performance bond",
    "escrow": "escrow,escrow account,cash escrow",
    "letter_of_credit": "letter of credit,irrevocable letter of credit,loc,lc,iloc",
}
_ASSURANCES = (
    replace(_PERMIT, hint="The permit that it secures. Without one, give the site."),
    *_SITE,
    Column(
        "form",
        "Type",
        values.one_of(_FORMS),
        "form,kind,assurance type,type of assurance,instrument,security type",
        "Cash, bond, escrow or letter of credit.",
        required=True,
    ),
    Column("cents", "Amount", values.cents, "amount held,held,balance", "What the office holds.", required=True),
    Column("provided_by", "Provided by", values.text(200), "provider,depositor,paid by,principal,owner", "", True),
    Column("issuer", "Bank or surety", values.text(200), "issuer,bank,surety,issued by", "Needed unless it is cash."),
    Column("issuer_address", "Bank's address", values.text(300, lines=True), "bank address,issuer address"),
    Column("reference", "Reference", values.text(100), "number,ref,instrument number,bond number,check number"),
    Column("received_on", "Received", values.day, "deposited,posted,receipt", required=True),
    Column("expires_on", "Expires", values.day, "expiry,expiration,exp"),
    Column(
        "status",
        "Status",
        values.one_of({"held": "held,active,open,current,expired", "released": "released,returned,refunded,closed"}),
        hint="Held or released. If empty, the dates decide.",
    ),
    Column("released_on", "Released", values.day, "release,returned,refunded"),
    _NOTES,
)

_OTHER_NAMES = {
    "wet_pond": "wet basin,wet detention,wet detention basin,retention pond,retention basin",
    "dry_pond": "dry basin,dry detention,dry detention pond",
    "bioretention": "rain garden,bioretention basin,biofilter,bioinfiltration",
    "filter_strip": "swale,grass swale,grassed swale,vegetated swale",
    "permeable_pavement": "porous pavement,pervious pavement,permeable pavers",
    "underground": "underground storage,underground detention",
}
_PRACTICE_STATUS = {
    "in_service": "in service,active,built,existing",
    "planned": "planned,proposed,under construction",
    "removed": "removed,abandoned",
}


def _practices() -> tuple[Column, ...]:
    kinds = {key: f"{each.title},{_OTHER_NAMES.get(key, key)}" for key, each in law().lists["practice_kinds"].items()}
    return (
        Column("old_number", "BMP number", values.number, "bmp id,id,number,facility id", "Your own number for it."),
        Column("name", "Name", values.text(100), "bmp,bmp name,practice,facility,facility name", required=True),
        Column("kind", "Type", values.one_of(kinds), "bmp type,kind,practice type", "Such as wet pond.", required=True),
        replace(_PERMIT, hint="The permit that it was built under. Without one, give the site."),
        *_SITE,
        Column("location", "Location", values.text(300), "location on site,where", "Where on the site it is."),
        Column("drainage", "Acres drained", values.acres, "drainage acres,drainage area acres,acres"),
        Column("owner", "Responsible party", values.text(200), "responsible,owner,maintained by", required=True),
        *_MAIL,
        Column("agreement", "Maintenance agreement", values.text(200), "agreement,document number"),
        Column("status", "Status", values.one_of(_PRACTICE_STATUS), hint="In service, planned or removed."),
        Column("since", "In service since", values.day, "in service,built,installed,completed"),
        Column("inspected_on", "Last inspected", values.day, "last inspection,inspected"),
        Column("months", "Months between inspections", values.months, "inspection interval months", "12 if empty."),
        Column("next_on", "Next inspection", values.day, "next inspection due,inspection due,next due"),
        _NOTES,
    )


def columns_of(kind: str) -> tuple[Column, ...]:
    return {"permits": _PERMITS, "assurances": _ASSURANCES}.get(kind) or _practices()
