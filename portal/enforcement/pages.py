"""The office's enforcement list, a case's Enforcement tab, a violation's page and the case file."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from accounts.models import User
from cases import clock, own_time, photos
from cases.access import ANYONE_ON_CASE, FIELD, STAFF, can_open_document, can_open_letter, not_own_case, places_of
from cases.models import Case, Delivery, Document, Letter
from cases.models.letters import ON_PAPER
from enforcement.models import Appeal, CitationAuthority, Complaint, Cost, Order, Violation
from enforcement.models.appeal import OPEN as OPEN_APPEALS
from enforcement.models.violation import OPEN
from enforcement.services import complaints, notices
from enforcement.services.orders import REVOCABLE
from enforcement.suggestions import Suggestion, still_open, suggestions
from office.case_file import CaseFile
from office.standing.reading import Lists
from ordinance.enforcement import Forfeiture
from portal.shared.downloads import send_result
from portal.shared.lists.paging import page_of
from portal.shared.rules import about, can_of, staff_view, user_of


@dataclass(frozen=True)
class Exhibits:
    photos: list[Document]
    others: list[Document]


def exhibits(request: HttpRequest, documents: Iterable[Document]) -> Exhibits:
    visible = [each for each in documents if can_open_document(user_of(request), each)]
    pictures = [each for each in visible if each.pages is None and photos.is_photo(each)]
    return Exhibits(pictures, [each for each in visible if each not in pictures])


@staff_view(STAFF)
def office_list(request: HttpRequest) -> HttpResponse:
    user, closed = user_of(request), "closed" in request.GET
    violations = Violation.objects.filter(not_own_case(user))
    appeals = Appeal.objects.filter(not_own_case(user))
    reports = complaints.listed_for(user)
    lists = {
        "complaints": reports.exclude(handled_on=None) if closed else reports.filter(handled_on=None),
        "violations": violations.exclude(state__in=OPEN) if closed else violations.filter(state__in=OPEN),
        "appeals": appeals.exclude(state__in=OPEN_APPEALS) if closed else appeals.filter(state__in=OPEN_APPEALS),
    }
    # One page number serves all three lists, and the longest says how many pages there are.
    pages = {
        name: page_of(request, [rows.order_by("-pk")], shown=rows.model._default_manager.select_related("case"))
        for name, rows in lists.items()
    }
    paged = max(pages.values(), key=lambda each: each.counted)
    context = {
        **{name: each if each.number == paged.number else [] for name, each in pages.items()},
        "suggestions": [] if closed else _suggested(user),
        "may_act": user.holds(*FIELD.staff),
        "sealed": places_of(user).exists(),
        "closed": closed,
        "paged": paged,
    }
    return render(request, "enforcement/office.html", context)


def _suggested(user: User) -> list[Suggestion]:
    """On every case but the user's own."""
    now, cases = clock.now(), Case.objects.filter(not_own_case(user, "pk"))
    standings = Lists(now).suspected()
    theirs = cases.in_bulk(standings).values()
    return still_open(
        [Suggestion(case, *each) for case in theirs for each in standings[case.pk].suspicions], cases, now
    )


@about(Case, ANYONE_ON_CASE)
def case_tab(request: HttpRequest, case: Case) -> HttpResponse:
    can, violations = can_of(request), list(case.violations.reverse())
    context = {
        "case": case,
        "violations": violations,
        "appeals": case.appeals.reverse(),
        "complaints": case.complaints.reverse() if can.staff else [],
        "suggestions": suggestions(Case.objects.filter(pk=case.pk), clock.now()) if can.staff else [],
        "forfeiture": sum((each.forfeiture(clock.today()) for each in violations if each.is_open), Forfeiture()),
        "may_act": can.inspect,
    }
    return render(request, "enforcement/case.html", context)


@dataclass(frozen=True)
class Sent:
    letter: Letter
    delivery: Delivery  # The addressee's.
    must_be_served: bool

    @property
    def was_mailed(self) -> bool:
        return self.must_be_served and self.delivery.how in notices.BY_MAIL


@about(Violation, ANYONE_ON_CASE)
def violation(request: HttpRequest, violation: Violation) -> HttpResponse:
    user, case = user_of(request), violation.case
    letters = violation.letters.defer("html", "content").prefetch_related("deliveries", "receipt_checks").reverse()
    sent = [Sent(each, each.addressed, notices.must_be_served(each)) for each in letters if can_open_letter(user, each)]
    unread = ("letter__html", "letter__content")
    orders = list(violation.orders.select_related("letter", "permit").defer(*unread))
    costs = Cost.objects.select_related("letter", "notice", "special_charge", "entry__reversal").defer(*unread)
    works = violation.emergency_work.filter(struck=False).select_related("letter").defer(*unread)
    citations = violation.citations.select_related("defendant", "letter").defer(*unread).prefetch_related("deposits")
    served = citations.exclude(letter__sent_on=None)
    context = {
        "case": case,
        "violation": violation,
        "stay": violation.stay(),
        "actions": violation.actions.filter(replaced=False).select_related("notice"),
        "fixes": violation.fixes.filter(struck=False).select_related("actor"),
        "emergency_work": works.prefetch_related(Prefetch("costs", costs)),
        "citations": citations
        if can_of(request).staff
        else served.exclude(letter__in=own_time.others_letters(case.pk)),
        "referrals": violation.referrals.filter(struck=False).select_related("letter").defer(*unread),
        "complaints": Complaint.objects.filter(Q(violations=violation) | Q(added_to=violation)).distinct(),
        "binding": [each for each in orders if each.letter.sent_on and not (each.lifted_on or each.letter.stayed)],
        "orders": orders,
        "sent": sent,
        "unserved": [each for each in sent if each.must_be_served and each.delivery.state in ON_PAPER],
        "evidence": exhibits(request, violation.evidence.all()),
        "forfeiture": violation.forfeiture(clock.today()),
        "has_stop_work": any(each.kind == Order.Kind.STOP_WORK and not each.lifted_on for each in orders),
        "has_revocable": case.permits.filter(state__in=REVOCABLE).exists(),
        "may_cite": CitationAuthority.of(user) is not None,
    }
    return render(request, "enforcement/violation.html", context)


@about(Case, STAFF)
def full_file(request: HttpRequest, case: Case) -> HttpResponseBase:
    return send_result(request, CaseFile(case.pk, public=False))


@about(Case, STAFF)
def public_file(request: HttpRequest, case: Case) -> HttpResponseBase:
    return send_result(request, CaseFile(case.pk, public=True))
