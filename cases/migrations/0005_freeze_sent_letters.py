from typing import Any

from django.db import migrations

from cases.migrating import freeze_sent_letters


def freeze(apps: Any, schema_editor: Any) -> None:
    freeze_sent_letters(schema_editor)


class Migration(migrations.Migration):
    dependencies = [("cases", "0004_days_letters_left")]
    operations = [migrations.RemoveField("letter", "released"), migrations.RunPython(freeze)]
