"""Permits, against the decisions and plans that they rest on."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact

from cases.formatting import listed, long_date
from enforcement.models import Appeal
from enforcement.models.appeal import OUTCOMES
from office.audit.faults import Fault, Scope
from ordinance.review import Kind
from permits.models import Permit, ReleaseFinding
from permits.models.bmps import Agreement, Practice
from permits.readiness import AGREEMENT
from reviews.models import Application, Submission
from reviews.models.application import OPEN
from reviews.versions import kind_label

State = Permit.State
STANDING = (State.APPROVED, State.ACTIVE, State.EXPIRED)
ENDED = (State.TERMINATED, State.VOID)


def reversal_not_carried_out(scope: Scope) -> Iterator[Fault]:
    """In the first release an approval by law could not be chosen, so such an appeal names no decision."""
    reversals = Appeal.objects.filter(scope(), sets_aside=True, state__in=OUTCOMES, left_to_staff=False)
    for appeal in reversals.exclude(standing=Appeal.Standing.PARTY).filter(Q(permit__isnull=False) | Q(letter=None)):
        assert appeal.ended_on and appeal.case_id
        permits = Permit.objects.filter(case=appeal.case_id, state__in=STANDING)
        if appeal.permit_id:
            permits = permits.filter(Q(pk=appeal.permit_id) | Q(first_phase=appeal.permit_id))
        else:
            permits = permits.filter(deemed=True, approved_on__lte=appeal.filed_on)
        if numbers := listed(permits.values_list("number", flat=True)):
            yield Fault(
                appeal.case_id,
                appeal.pk,
                f"On {long_date(appeal.ended_on)} the Board of Appeals set aside the decision in appeal "
                f"{appeal.number}, but permit {numbers} still stands.",
            )


def two_permits_for_one_project(scope: Scope) -> Iterator[Fault]:
    both = Application.objects.filter(scope(), permit__state__in=STANDING, revises__permit__state__in=STANDING)
    for case, pk, first, second in both.values_list("case", "pk", "revises__permit__number", "permit__number"):
        yield Fault(case, pk, f"Permits {first} and {second} both stand, for an application and for its refiling.")


def two_revisions_approved(scope: Scope) -> Iterator[Fault]:
    revised = Application.objects.filter(scope(), permit__state__in=STANDING, submission__version__gt=1)
    versions = defaultdict(list)
    for pk, answers in Submission.objects.filter(application__in=revised).values_list("application", "stored_answers"):
        versions[pk].append(answers)
    approved = set(revised.values_list("pk", "permit__plans"))
    for pk, case, number in revised.values_list("pk", "case", "permit__number"):
        came_in: dict[str, dict[int, int]] = defaultdict(dict)
        added_to = {kind for answers in versions[pk] for kind in answers.get("additions", [])}
        for version, answers in enumerate(versions[pk]):
            for kind, documents in answers.get("documents", {}).items():
                for document in documents:
                    if (pk, document) in approved and kind not in added_to:
                        came_in[kind].setdefault(document, version)
        if kinds := [kind_label(kind).lower() for kind, files in came_in.items() if len(set(files.values())) > 1]:
            yield Fault(
                case,
                pk,
                f"Permit {number} approves files from different versions for the {listed(sorted(kinds))}. "
                "If one replaces another, say which governs.",
            )


def preliminary_plan_approved(scope: Scope) -> Iterator[Fault]:
    first_filed = Submission.objects.filter(documents=OuterRef("document")).order_by("pk")
    plans: QuerySet[Any] = Permit.plans.through.objects.filter(scope("permit__case"), permit__state__in=STANDING)
    found = plans.filter(Exact(Subquery(first_filed.values("application__kind")[:1]), Kind.PRELIMINARY_LETTER.value))
    names = defaultdict(list)
    columns = ("permit__case", "permit", "permit__number", "document__name")
    for case, pk, number, name in found.order_by("pk").values_list(*columns):
        names[case, pk, number].append(name)
    for (case, pk, number), files in names.items():
        yield Fault(case, pk, f"The approved plans of permit {number} include preliminary ones: {listed(files)}.")


def change_to_a_closed_permit(scope: Scope) -> Iterator[Fault]:
    """A transfer covers the case's other permits too."""
    others = Permit.objects.filter(case=OuterRef("case")).exclude(state__in=ENDED)
    changes = Application.objects.filter(scope(), state__in=OPEN, about_permit__state__in=ENDED)
    for each in changes.exclude(Exists(others), kind=Kind.TRANSFER).select_related("about_permit"):
        permit = each.about_permit
        assert permit
        state = permit.get_state_display().lower()
        yield Fault(each.case_id, each.pk, f"Permit {permit.number} is {state}, but the {each.name} is still open.")


def pond_without_an_agreement(scope: Scope) -> Iterator[Fault]:
    waived = ReleaseFinding.objects.filter(permit=OuterRef("permit"), condition=AGREEMENT).order_by("-pk")
    recorded = Agreement.objects.recorded().filter(case=OuterRef("case"))
    built = Practice.objects.filter(
        scope(), ~Exists(recorded), state=Practice.State.IN_SERVICE, permit__state=State.TERMINATED, older_agreement=""
    ).annotate(found=Subquery(waived.values("status")[:1]))
    for each in built.filter(found=ReleaseFinding.Status.NOT_APPLICABLE):
        yield Fault(each.case_id, each.pk, f"{each.name} was closed out with no recorded maintenance agreement.")


CHECKS = (
    reversal_not_carried_out,
    two_permits_for_one_project,
    two_revisions_approved,
    preliminary_plan_approved,
    change_to_a_closed_permit,
    pond_without_an_agreement,
)
