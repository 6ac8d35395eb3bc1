"""Keeps each owner's affairs from the others on cases that changed hands before handovers were recorded."""

from typing import Any

from django.db import migrations


def record_handovers(apps: Any, schema_editor: Any) -> None:
    Event, Handover, Party = (apps.get_model("cases", name) for name in ("Event", "Handover", "Party"))
    transfers = {each.case_id: each for each in Event.objects.filter(kind="permit_transferred").order_by("pk")}
    for owner in Party.objects.filter(role="owner", ended_on=None, case__in=transfers):
        case, transfer = owner.case, transfers[owner.case_id]
        at, letters = transfer.recorded_at, case.letters.order_by("pk")
        first_of_theirs = letters.filter(deliveries__party__gte=owner.pk).first()
        Handover.objects.create(
            owner=owner,
            recorded_at=at,
            last_event=case.events.filter(pk__lt=transfer.pk).order_by("pk").last(),
            last_letter=(letters.filter(pk__lt=first_of_theirs.pk) if first_of_theirs else letters).last(),
            last_document=case.documents.filter(uploaded_at__lte=at).order_by("pk").last(),
            last_account_entry=case.account.filter(recorded_at__lte=at).order_by("pk").last(),
        )


def tie_special_charges_to_their_statements(apps: Any, schema_editor: Any) -> None:
    """An event is seen only by those who may read its letter. These summaries were never an office's to reword."""
    Event, SpecialCharge = apps.get_model("cases", "Event"), apps.get_model("permits", "SpecialCharge")
    for charge in SpecialCharge.objects.all():
        about_it = Event.objects.filter(case=charge.case_id, kind="special_charge", letter=None)
        about_it.filter(summary__startswith=f"Special charge {charge.number}").update(letter=charge.statement_id)


class Migration(migrations.Migration):
    dependencies = [("cases", "0010_handovers"), ("permits", "0001_initial")]

    operations = [
        migrations.RunPython(record_handovers, migrations.RunPython.noop),
        migrations.RunPython(tie_special_charges_to_their_statements, migrations.RunPython.noop),
    ]
