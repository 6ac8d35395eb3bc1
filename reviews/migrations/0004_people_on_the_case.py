"""People leave the working copies for the case, and comments on a miss that was then accepted are closed."""

from typing import Any

from django.db import migrations

ROLES = ("owner", "contractor", "engineer", "inspector")
PARTS = ("name", "organization", "address", "phone", "email")


def move_people(apps: Any, schema_editor: Any) -> None:
    for copy in apps.get_model("reviews", "WorkingCopy").objects.select_related("application__case").order_by("pk"):
        application = copy.application
        for role in ROLES:
            person = copy.changes.pop(role, None) or {}
            if person.get("name") and application.state in ("draft", "in_review", "waiting"):
                _name(application.case, role, {part: person.get(part, "") for part in PARTS})
        # These now hold only what could not be read. An entry still marks its step as unfinished.
        copy.typed.update({step: {step: []} for step in ("owner", "contacts") if step in copy.typed})
        copy.save()


def _name(case: Any, role: str, person: dict[str, str]) -> None:
    """Whoever is on the case stands, and nobody who was taken off it comes back."""
    in_role = case.parties.filter(role=role)
    if not in_role.exists():
        days = case.parties.values_list("started_on", flat=True)
        case.parties.create(role=role, started_on=max(days, default=case.opened_on), **person)
    elif case.opened_on is None:  # Before filing, the copy had the fuller details of the same person.
        same = in_role if role == "owner" else in_role.filter(name__iexact=person["name"])
        same.filter(ended_on=None).update(**{part: text for part, text in person.items() if text})


def close_accepted(apps: Any, schema_editor: Any) -> None:
    marks = apps.get_model("reviews", "DesignMark").objects
    for accepted in marks.filter(application__state__in=("in_review", "waiting")).exclude(accepted_because=""):
        same = {name: getattr(accepted, name) for name in ("application_id", "key", "required", "given")}
        comments = apps.get_model("reviews", "Comment").objects.filter(pk__in=marks.filter(**same).values("comment"))
        comments.update(closed=True)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0003_rules")]
    operations = [
        migrations.RunPython(move_people, migrations.RunPython.noop),
        migrations.RunPython(close_accepted, migrations.RunPython.noop),
    ]
