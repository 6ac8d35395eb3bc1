from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def fill(apps: Any, schema_editor: Any) -> None:
    """Each keeps the day that it counted from, even if its email never went. The audit finds those."""
    letters, deliveries = apps.get_model("cases", "Letter").objects, apps.get_model("cases", "Delivery").objects
    addressed = deliveries.filter(letter=OuterRef("pk"), is_addressee=True, state="sent")
    letters.update(sent_on=Subquery(addressed.values("sent_on")[:1]))
    letters.filter(stops_clock=True, released=True, sent_on=None).update(sent_on=F("dated"))
    letters.filter(stops_clock=False, released=False).update(private=True)
    deliveries.filter(how="online").update(email_counts=True)


class Migration(migrations.Migration):
    dependencies = [("cases", "0003_letters_count_when_sent")]
    operations = [migrations.RunPython(fill)]
