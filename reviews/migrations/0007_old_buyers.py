from typing import Any

from django.db import migrations
from django.db.models import Min, Q


def name_buyers(apps: Any, schema_editor: Any) -> None:
    """A new owner's assurance was put up for the first transfer that had not ended when it came in."""
    transfers = apps.get_model("reviews", "Application").objects.filter(kind="transfer", submission__isnull=False)
    assurances = apps.get_model("permits", "Assurance").objects
    for each in list(assurances.filter(state="offered").annotate(since=Min("entries__happened_on"))):
        then = transfers.filter(Q(decided_on=None) | Q(decided_on__gte=each.since), case=each.case_id)
        if transfer := then.order_by("pk").first():
            buyer = transfer.submission.stored_answers.get("new_owner", {}).get("name", "")[:200]
            state = "offered" if transfer.state in ("in_review", "waiting") else "returnable"
            assurances.filter(pk=each.pk).update(buyer=buyer, state=state)


class Migration(migrations.Migration):
    dependencies = [("reviews", "0006_receipts_know_their_application"), ("permits", "0008_old_instruments")]
    operations = [migrations.RunPython(name_buyers)]
