"""Which tables and columns go out. A new model of ours is exported without being named here."""

import re
from typing import Any

from django.apps import apps
from django.db.models import Field, Model

OUR_APPS = ("accounts", "cases", "permits", "reviews", "enforcement", "office", "portal")

_WORKED_OUT = "Only speeds up lists. It is worked out from the other tables."

# By label. A model that is neither ours nor listed here fails a test.
LEFT_OUT = {
    "account.EmailAddress": "Sign-in bookkeeping. Addresses are in accounts_user.",
    "account.EmailConfirmation": "Secret sign-in links.",
    "accounts.AddressLink": "Secret links that confirm an address.",
    "accounts.StaffInvitation": "Secret invitation links.",
    "accounts.Tally": "Counts of recent tries, for the rate limits.",
    "auth.Group": "Not used. Roles are in accounts_user.",
    "auth.Group_permissions": "Not used.",
    "auth.Permission": "Not used.",
    "cases.IndexCard": "Only speeds up search.",
    "cases.Invitation": "Secret invitation links and codes. The timeline says who was invited.",
    "cases.OpenMessage": "Only marks the messages that Today lists. They are in cases_event.",
    "contenttypes.ContentType": "The web framework's own bookkeeping.",
    "mfa.Authenticator": "Secret two-factor keys.",
    "office.ApplicationStanding": _WORKED_OUT,
    "office.BackupState": "The secret keys of the backups.",
    "office.Job": "Files that are being made for someone to download, such as this one.",
    "office.JobRun": "When the scheduler last ran.",
    "office.PermitStanding": _WORKED_OUT,
    "office.StoredStanding": _WORKED_OUT,
    "office.StoredTask": _WORKED_OUT,
    "portal.OpenPage": "Only lets a page that was left open merge with later changes.",
    "portal.SentForm": "Only stops a form from being sent twice.",
    "reviews.WorkingCopy": "Answers that have not been sent to the office.",
    "sessions.Session": "Secret sign-in sessions.",
}

# A column with such a name never goes out, so that a new secret is safe before anyone thinks of the export.
_SECRET = re.compile("password|secret|token|digest")
_COLUMNS_LEFT_OUT = {
    "cases.Letter.content": "The letter itself is in its case's folder.",
    "cases.Letter.facts": "The letter itself is in its case's folder.",
    "cases.Letter.printed_as": "A printout that is not on record as sent.",
    "cases.Letter.html": "The letter itself is in its case's folder.",
    "cases.BaseMap.tile_url": "May hold the key to a map service.",
    "cases.Document.path": "Where Stormdesk keeps the file. The column `file` says where it is here.",
    "permits.LogPlace.directions": "May hold the codes that open a permit holder's website.",
}


def exported_models() -> list[type[Model]]:
    """With the tables that link two others."""
    found = [model for model in apps.get_models(include_auto_created=True) if model._meta.app_label in OUR_APPS]
    kept = [model for model in found if _maker(model)._meta.label not in LEFT_OUT and not model._meta.proxy]
    return sorted(kept, key=lambda model: model._meta.db_table)


def why_left_out(field: "Field[Any, Any]") -> str:
    if _SECRET.search(field.name) and field.get_internal_type() not in ("BooleanField", "DateField"):
        return "A password or other secret."
    return _COLUMNS_LEFT_OUT.get(f"{field.model._meta.label}.{field.name}", "")


def fields_of(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.concrete_fields if not why_left_out(field)]


def _maker(model: type[Model]) -> type[Model]:
    made_for: Any = model._meta.auto_created
    return made_for or model
