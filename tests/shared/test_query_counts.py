"""A page makes no more queries for having more rows to show."""

import re
from datetime import date

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import Role
from cases.services import notes
from office.standing import storing
from ordinance.review import Kind
from permits.services.assurances.replacing import receive_replacement
from permits.services.permit import issuance
from permits.terms import Terms
from tests.construction import steps as site_steps
from tests.enforcement import steps as enforcement_steps
from tests.permits.changes import SALE, apply_for
from tests.permits.steps import approved, receive, secured
from tests.reviews.support import ask, comment
from tests.village import ENGINEER

pytestmark = pytest.mark.usefixtures("standing_at_once")


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def get(client, path):
    with CaptureQueriesContext(connection) as made:
        response = client.get(path)
    return response, len(made)


def add_work(village, busy):
    """More for every list: new cases, and more rows on the one that is under review."""
    ask(village, village.file_on_paper())
    receive(village, approved(village), 100000, form="bond", issuer="Surety Co", expires_on=date(2028, 6, 1))
    permit = site_steps.permitted(village)
    site_steps.start(village, permit)
    violation = enforcement_steps.violation_on(village, permit.case)
    enforcement_steps.stop_work(village, violation)
    enforcement_steps.complain(village)
    village.approve_permit(village.file(case=busy.case))
    enforcement_steps.notice(village, enforcement_steps.violation_on(village, busy.case))
    comment(village, busy, "Show the stockpile.")
    notes.add_note(busy.case, text="Seen.", documents=[village.upload(by=village.clerk)], **village.by(village.clerk))
    notes.send_message(busy.case, text="Any news?", documents=[village.upload()], **village.by(village.owner))


def test_the_main_pages_cost_the_same_for_every_role_however_much_they_show(village):
    busy, draft = village.file(engineer=ENGINEER), village.draft()
    staff = [village.clerk, village.reviewer, village.inspector, village.administrator, village.user("Al Lone", *Role)]
    on_case = [busy.case.get_absolute_url(), busy.get_absolute_url()]
    steps = [reverse("step", args=[draft.pk, key]) for key in ("site", "documents")]
    pages = {user: ["/", "/?list=everyone", *on_case] for user in staff}
    pages[village.owner] = [reverse("my_cases"), draft.get_absolute_url(), *on_case, *steps]
    clients = {user: signed_in(user) for user in pages}

    def counts():
        village.go_to(date(2027, 3, 12))  # An inspection has been missed, and the remedial dates have passed.
        assert storing.store_stale(village.now) == 0
        found = {}
        for user, paths in pages.items():
            for path in paths:
                response, found[user.name, path] = get(clients[user], path)
                assert response.status_code == 200, (user.name, path)
        village.go_to(date(2027, 3, 1))
        return found

    add_work(village, busy)
    few = counts()
    add_work(village, busy)
    add_work(village, busy)
    assert {page: made for page, made in counts().items() if made > few[page]} == {}


def test_a_transfer_costs_the_same_however_many_permits_it_moves(village, standing_at_once):
    first = secured(village)
    path = apply_for(village, first, Kind.TRANSFER, **SALE).get_absolute_url()
    receive_replacement(first, form="cash", cents=100_00, provided_by="Nina Newowner", **village.by(village.clerk))
    clients = [signed_in(user) for user in (village.reviewer, village.clerk, village.owner)]
    for_one = [get(client, path)[1] for client in clients]

    for phase, cents in {"B": 2000_00, "C": 3000_00, "D": 4000_00}.items():
        terms = Terms(expires_on=first.expires_on, assurance_cents=cents, estimate_cents=cents, phase=phase)
        last = issuance.add_phase(
            first, terms=terms, work="More.", has_stormwater_plan=False, **village.by(village.reviewer)
        )
        receive(village, last, cents)
    receive_replacement(last, form="cash", cents=500_00, provided_by="Nina Newowner", **village.by(village.clerk))

    for client, before in zip(clients, for_one, strict=True):
        response, queries = get(client, path)
        assert queries == before
        assert re.findall(r"must provide \$([\d,]+)", response.text) == ["4,900", "2,000", "3,000", "3,500"]
