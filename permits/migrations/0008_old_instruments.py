import re
import time
from datetime import date
from typing import Any

from django.db import migrations

LABELS = {"Bank or surety": "issuer", "Number": "reference", "Expiry date": "expires_on"}


def former_details(apps: Any, schema_editor: Any) -> None:
    """Only the timeline kept what an instrument said before. Reading it backward finds each by its name at the time."""
    kinds = ("assurance_renewed", "assurance_corrected")
    events = apps.get_model("cases", "Event").objects.filter(kind__in=kinds).order_by("-pk")
    former = apps.get_model("permits", "FormerDetail")
    instruments: dict[int, list[Any]] = {}
    found = []
    for event in events:
        if event.case_id not in instruments:
            instruments[event.case_id] = list(apps.get_model("permits", "Assurance").objects.filter(case=event.case_id))
        through = None
        if event.kind == "assurance_renewed":
            name, _, was = event.detail.removesuffix(".").rpartition(". Its expiry date was ")
            changes, through = [("Expiry date", was)], _day(event.summary.rpartition(" through ")[2])
        else:
            name = event.detail.partition("\n")[0]
            changes = re.findall(rf"^({'|'.join(LABELS)}) was: (.*)$", event.detail, re.MULTILINE)
        named = (each for each in instruments[event.case_id] if _name(each) == name)
        if not (assurance := next((each for each in named if through in (None, each.expires_on)), None)):
            continue
        for label, was in changes:
            field, text = LABELS[label], "" if was == "blank" else was
            value: dict[str, Any] = {"day": _day(text)} if field == "expires_on" else {"text": text[:200]}
            found.append(former(assurance_id=assurance.pk, name=field, changed_on=event.happened_on, **value))
            setattr(assurance, field, *value.values())
    former.objects.bulk_create(reversed(found), batch_size=500)


def days_allowed(apps: Any, schema_editor: Any) -> None:
    """A notice that has gone keeps the date that it gave."""
    waiting = apps.get_model("permits", "DrawNotice").objects.filter(closed_on=None, letter__sent_on=None)
    for notice in waiting.select_related("letter"):
        notice.days_allowed = max((notice.draw_from - notice.letter.dated).days, 0)
        notice.save(update_fields=["days_allowed"])


def _name(assurance: Any) -> str:
    parts = [assurance.get_form_display(), assurance.reference, assurance.issuer and f"from {assurance.issuer}"]
    return " ".join(filter(None, parts))


def _day(words: str) -> date | None:
    try:
        return date(*time.strptime(words, "%B %d, %Y")[:3])
    except ValueError:
        return None


class Migration(migrations.Migration):
    dependencies = [("permits", "0007_money")]
    operations = [migrations.RunPython(former_details), migrations.RunPython(days_allowed)]
