"""A page makes at most 15 queries, or 25 if it is about one case, and no more for having more rows to show."""

import re
from collections import Counter
from datetime import date

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse

from accounts.models import Role
from cases.models import Case
from cases.services import notes
from office.demo import build
from office.demo.people import user_for
from ordinance.review import Kind
from permits.dues import Dues
from permits.models import Permit
from permits.readiness import Progress
from permits.services import issuance
from permits.services.assurances.replacing import receive_replacement
from permits.terms import Terms
from portal.assurances.pages import tab_of
from portal.case.standing import of_permit
from portal.construction.site import site_url
from tests.changes.support import SALE, apply_for
from tests.construction import steps as site_steps
from tests.enforcement import steps as enforcement_steps
from tests.permits.steps import approved, receive, secured
from tests.reviews.support import ask, comment
from tests.village import ENGINEER

PAGE, CASE_PAGE = 15, 25


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def get(client, path):
    with CaptureQueriesContext(connection) as made:
        response = client.get(path)
    return response, len(made)


def test_the_addresses_that_today_spells_out_are_the_routes():
    case, permit = Case(number="SW-1"), Permit(number="SW-1-P1", state="revoked")
    assert site_url(case) == reverse("construction", args=["SW-1"])
    assert tab_of(case) == reverse("assurances", args=["SW-1"])
    standing = of_permit(Progress(permit, Dues(), 0, [], False), date(2027, 3, 1))
    assert standing.action[1] == reverse("close_out", args=["SW-1-P1"])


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
    on_case = {busy.case.get_absolute_url(): CASE_PAGE, busy.get_absolute_url(): PAGE}
    steps = {reverse("step", args=[draft.pk, key]): PAGE for key in ("site", "documents")}
    pages = {user: {"/": PAGE, **on_case} for user in staff}
    pages[village.owner] = {reverse("my_cases"): PAGE, draft.get_absolute_url(): PAGE, **on_case, **steps}
    clients = {user: signed_in(user) for user in pages}

    def counts():
        village.go_to(date(2027, 3, 12))  # An inspection has been missed, and the remedial dates have passed.
        found = {}
        for user, limits in pages.items():
            for path, limit in limits.items():
                response, found[user.name, path] = get(clients[user], path)
                assert response.status_code == 200 and found[user.name, path] <= limit, (user.name, path)
        village.go_to(date(2027, 3, 1))
        return found

    add_work(village, busy)
    few = counts()
    add_work(village, busy)
    add_work(village, busy)
    assert counts() == few


def test_a_transfer_costs_the_same_however_many_permits_it_moves(village):
    first = secured(village)
    path = apply_for(village, first, Kind.TRANSFER, **SALE).get_absolute_url()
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
        assert queries == before <= PAGE
        assert re.findall(r"must provide \$([\d,]+)", response.text) == ["5,000", "2,000", "3,000", "3,500"]


_FILES = re.compile(r"pdf|placard|file|photo|sample|blank|approved_plans|geojson|export|^document$|^demo|logout")


@pytest.mark.slow
def test_every_kind_of_page_in_the_demo_keeps_to_its_limit(db, settings):
    settings.DEMO = True
    build.open_demo("http://127.0.0.1:8000")
    over, kinds = [], set()
    for role, of_each_kind in {"reviewer": 3, "applicant": 2, "administrator": 1}.items():
        client, paths, opened = signed_in(user_for(role)), ["/", reverse("my_cases")], Counter()
        for path in paths:
            name = resolve(path).view_name
            opened[name] += 1
            if _FILES.search(name) or opened[name] > (
                0 if role == "administrator" and name in kinds - {"home"} else of_each_kind
            ):
                continue
            response, queries = get(client, path)
            if response.status_code != 200 or "html" not in response["Content-Type"]:
                continue
            kinds.add(name)
            on_a_case = hasattr(response.wsgi_request, "can") and name not in ("application", "step")
            if queries > (CASE_PAGE if on_a_case else PAGE):
                over.append(f"{path} as {role}: {queries}")
            links = dict.fromkeys(re.findall(r'href="(/(?!static/)[^"#?]*)', response.text))
            paths += [link for link in links if link not in paths]
    assert len(kinds) > 150 and not over
