import re
from typing import Any

from django.db import migrations

from cases.migrating import link_old_letters

PAYMENT = re.compile(
    r"(Check|Cash|Card|Online payment|Bank transfer) ?(.{0,100}?) from (.{1,200}), receipt \S+", re.DOTALL
)


def fill(apps: Any, schema_editor: Any) -> None:
    """A payment's parts were only in its description, and its receipt was known only by the number in the title."""
    lines = apps.get_model("cases", "AccountEntry")
    by_number = {}
    for pk, number, description in list(
        lines.objects.filter(kind="payment", from_assurance=False).values_list("pk", "receipt_number", "description")
    ):
        if found := PAYMENT.fullmatch(description):
            lines.objects.filter(pk=pk).update(method=found[1], reference=found[2], payer=found[3])
        by_number[number] = pk
    receipts = apps.get_model("cases", "Letter").objects.filter(kind="payment_receipt").values_list("pk", "title")
    named = ((pk, number) for pk, title in receipts for number in re.findall(r"R-\d{4}-\d+", title))
    link_old_letters(apps, lines, [(pk, by_number[number]) for pk, number in named if number in by_number])


class Migration(migrations.Migration):
    dependencies = [("cases", "0008_money")]
    operations = [migrations.RunPython(fill)]
