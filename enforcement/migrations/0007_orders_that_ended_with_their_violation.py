from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    """The code wrote these words, and only then."""
    because = ["The violation is corrected.", "The violation is dismissed."]
    apps.get_model("enforcement", "Order").objects.filter(lifted_because__in=because).update(ended_with_violation=True)


class Migration(migrations.Migration):
    dependencies = [("enforcement", "0006_struck_records")]
    operations = [migrations.RunPython(fill)]
