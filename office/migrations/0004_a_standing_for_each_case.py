"""Gives each case a stale row, which the upgrade then works out."""

from typing import Any

from django.db import migrations


def add_rows(apps: Any, schema_editor: Any) -> None:
    cases, stored = apps.get_model("cases", "Case"), apps.get_model("office", "StoredStanding")
    without = cases.objects.filter(stored_standing=None).values_list("pk", flat=True)
    stored.objects.bulk_create([stored(case_id=pk) for pk in without], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("office", "0003_stored_standings")]
    operations = [migrations.RunPython(add_rows, migrations.RunPython.noop)]
