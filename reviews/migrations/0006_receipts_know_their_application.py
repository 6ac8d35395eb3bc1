"""Each filing wrote one receipt, so a case's receipts and first versions pair off in order."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import migrations

from cases.migrating import link_old_letters


def link_receipts(apps: Any, schema_editor: Any) -> None:
    receipts = apps.get_model("cases", "Letter").objects.filter(kind="receipt").order_by("pk")
    firsts = apps.get_model("reviews", "Submission").objects.filter(version=1).order_by("pk")
    letters, filed = (
        _by_case(receipts.values_list("case", "pk")),
        _by_case(firsts.values_list("application__case", "application")),
    )
    pairs = (
        pair
        for case, own in letters.items()
        if len(own) == len(filed[case])
        for pair in zip(own, filed[case], strict=True)
    )
    link_old_letters(apps, apps.get_model("reviews", "Application"), pairs)


def _by_case(rows: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    found = defaultdict(list)
    for case, key in rows:
        found[case].append(key)
    return found


class Migration(migrations.Migration):
    dependencies = [("cases", "0006_words_of_any_town"), ("reviews", "0005_no_contribution")]
    operations = [migrations.RunPython(link_receipts, migrations.RunPython.noop)]
