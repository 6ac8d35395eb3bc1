"""What the first release kept only in words becomes fields."""

from datetime import date

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from cases.models.letters import LetterSubject
from cases.timeline import record
from ordinance.review import Kind
from permits.services.assurances import instruments
from permits.treasurers_statement import statement
from reviews.services import filing
from tests.assurances.steps import CREDIT, clerk, in_force, offer
from tests.cases.steps import pay
from tests.permits.changes import SALE, apply_for


@pytest.fixture
def loader(db):
    return MigrationLoader(connection)


def test_old_receipts_instruments_and_buyers_are_read_from_their_words(village, loader):
    permit, apps = in_force(village, **CREDIT), loader.project_state().apps
    case, held = permit.case, permit.case.assurances.get()
    receipt = pay(village, case, 100)
    transfer = apply_for(village, permit, Kind.TRANSFER, **SALE)
    offer(village, permit, 100)
    filing.withdraw(transfer, **clerk(village))
    village.go_to(date(2027, 10, 20))
    instruments.renew(held, expires_on=date(2028, 9, 30), **clerk(village))
    case.assurances.filter(pk=held.pk).update(issuer="Merged Bank", reference="")
    was = "Irrevocable letter of credit from Merged Bank\nBank or surety was: Sample Bank\nNumber was: LC-7"
    record(case, "assurance_corrected", "Details corrected", detail=was, **clerk(village))

    LetterSubject.objects.all().delete()
    words = "Check 1042 from Olive from Town, receipt R-2027-0001"
    apps.get_model("cases", "AccountEntry").objects.update(description=words, method="", payer="")
    apps.get_model("permits", "FormerDetail").objects.all().delete()
    apps.get_model("permits", "Assurance").objects.filter(state="returnable").update(state="offered", buyer="")
    for ending in ("old_payments", "old_instruments", "old_buyers"):
        (migration,) = (each for (_, name), each in loader.disk_migrations.items() if name.endswith(ending))
        for operation in migration.operations:
            operation.code(apps, None)

    payment = case.account.get()
    assert (payment.reference, payment.payer) == ("1042", "Olive from Town")
    assert case.letters.about(payment).get() == receipt
    then = statement(date(2027, 10, 1)).holdings[0]
    assert (str(then.assurance), then.expired) == ("Irrevocable letter of credit LC-7 from Sample Bank", True)
    assert list(case.assurances.values_list("state", "buyer")) == [("held", ""), ("returnable", "Nina Newowner")]
