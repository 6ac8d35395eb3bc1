import re
from collections import defaultdict
from typing import Any

from django.db import migrations

from cases.migrating import link_old_letters

# The last release found these by the permit's number in their titles, which no rewording could leave out.
NAMING_A_PERMIT = [
    *("permit", "expiry", "expiry_reminder", "termination", "close_out_request", "final_inspection_report"),
    *("stabilized", "removal", "not_stabilized", "notice_points", "engineer_waiver"),
]


def link_letters_to_permits(apps: Any, schema_editor: Any) -> None:
    permit_model, numbers = apps.get_model("permits", "Permit"), defaultdict(list)
    for pk, case, number in permit_model.objects.values_list("pk", "case", "number"):
        numbers[case].append((number, pk))
    pairs = []
    letters = apps.get_model("cases", "Letter").objects.filter(kind__in=NAMING_A_PERMIT)
    for letter, case, title in letters.values_list("pk", "case", "title"):
        named = [each for each in numbers[case] if re.search(rf"{re.escape(each[0])}([^0-9]|$)", title)]
        if named or len(numbers[case]) == 1:
            pairs.append((letter, max(named or numbers[case], key=lambda each: len(each[0]))[1]))
    link_old_letters(apps, permit_model, pairs)


def link_findings_to_notices(apps: Any, schema_editor: Any) -> None:
    """A failed inspection was always followed at once by its own notice."""
    entries = apps.get_model("permits", "UpkeepEntry").objects
    for pk, practice in list(entries.filter(kind="failed", notice=None).values_list("pk", "practice")):
        if following := entries.filter(practice=practice, kind="notice", pk__gt=pk).order_by("pk").first():
            entries.filter(pk=pk).update(notice=following.notice_id)


class Migration(migrations.Migration):
    dependencies = [("permits", "0005_repairs_await_their_report"), ("cases", "0003_letters_count_when_sent")]

    operations = [
        migrations.RunPython(link_letters_to_permits, migrations.RunPython.noop),
        migrations.RunPython(link_findings_to_notices, migrations.RunPython.noop),
    ]
