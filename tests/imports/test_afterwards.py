"""An imported permit has no application, and lives on like any other."""

import re
from datetime import date

import pytest

from ordinance.review import Kind
from permits.models import Permit
from permits.models.construction import Work
from permits.services.assurances.replacing import receive_replacement
from permits.terms import Terms
from tests.construction.steps import start
from tests.imports.steps import CASH, PERMIT, bring_in
from tests.permits.changes import SALE, apply_for, approve, mail_it
from tests.village import ENGINEER, fresh


@pytest.fixture
def permit(village):
    bring_in(village, "permits", {**PERMIT, "Expires": "1/31/2027", "Mailing address": "1 Elm St"})
    bring_in(village, "assurances", CASH)
    return Permit.objects.get()


def decide(village, client, application, **approval):
    client.force_login(village.reviewer)
    page = client.get(application.get_absolute_url(), follow=True).content.decode()
    links = set(re.findall(rf'href="({application.get_absolute_url()}[\w/-]+/)"', page))
    assert links
    for url in (*links, "/"):
        assert client.get(url, follow=True).status_code == 200, url
    mail_it(village, approve(village, application, **approval))


def test_an_amendment_puts_it_back_in_force(village, client, permit):
    later = date(2028, 6, 30)
    application = apply_for(village, permit, Kind.AMENDMENT, by=village.clerk, requested_expiry=later)
    decide(village, client, application, terms=Terms(expires_on=later))
    assert (fresh(permit).state, fresh(permit).expires_on, permit.held_cents) == ("active", later, 1250000)


def test_it_can_be_transferred(village, client, permit):
    application = apply_for(village, permit, Kind.TRANSFER, by=village.clerk, **SALE, new_engineer=ENGINEER)
    receive_replacement(permit, form="cash", cents=1250000, provided_by="Nina Newowner", **village.by(village.clerk))
    decide(village, client, application)
    assert permit.case.owner.name == "Nina Newowner"


@pytest.mark.parametrize(("acres", "owed"), [("3", True), ("0.5", False), ("", False)])
def test_an_imported_site_of_an_acre_owes_the_inspection_log(village, acres, owed):
    bring_in(village, "permits", {**PERMIT, "Acres disturbed": acres})
    start(village, Permit.objects.get(), by=village.inspector)
    assert Work.objects.get().log_required is owed
