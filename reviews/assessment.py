"""The ordinance applied to one application's answers, with staff's determinations, corrections and waivers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from django.db.models import Q

from cases.law import law
from cases.models import Case, Document, Office
from cases.reading import asked_once
from ordinance import screening
from ordinance.checklists import Group, checklist_for
from ordinance.law import Figure
from ordinance.project import LandDivision
from ordinance.review import Kind, review_length
from ordinance.screening import Need, Reason, Screening
from ordinance.shoreland import check_lot
from ordinance.submittals import Scope, Submittal, scope_of, submittals_for
from reviews.answers import Answers
from reviews.models import Application, Submission
from reviews.subdivisions import Allowance, allowance_of


@dataclass(frozen=True)
class Assessment:
    answers: Answers
    screening: Screening
    scope: Scope
    waived: list[str]
    allowance: Allowance | None
    relies_on_parent_plan: bool

    @property
    def review_length(self) -> Figure:
        kind = self.scope.kind
        if kind.has_legal_clock:
            return review_length(kind, self.scope.project, law())
        return Figure(Decimal(Office.load().target_working_days), "working days", law().cite(kind))

    @property
    def reasons(self) -> Sequence[Reason]:
        """Why the ordinance asks what it does of this application."""
        if self.scope.kind.has_legal_clock:
            return self.screening.reasons
        return self.scope.shoreland.reasons if self.scope.shoreland else ()

    @property
    def submittals(self) -> list[Submittal]:
        return [
            replace(each, required=False) if each.kind in self.waived else each
            for each in submittals_for(self.scope, law())
        ]

    @property
    def missing_documents(self) -> list[Submittal]:
        return [each for each in self.submittals if each.required and not self.answers.documents.get(each.kind)]

    @property
    def checklist(self) -> list[Group]:
        waived = {law().cite(kind) for kind in self.waived}
        return [group for group in checklist_for(self.scope, law()) if group.section not in waived]


@asked_once
def determinations(case: Case) -> list[screening.Determination]:
    return [screening.Determination(Need(row.need), row.applies, row.reason) for row in case.determinations.all()]


def assess(application: Application, answers: Answers | None = None, *, filed: Submission | None = None) -> Assessment:
    """Assesses the given answers, or else a submission: the latest unless another is named."""
    as_filed = answers is None
    answers = answers or (filed or application.filed).answers
    project = answers.project()
    if application.corrected_sq_ft is not None and answers.disturbed_sq_ft == application.filed.answers.disturbed_sq_ft:
        project = replace(project, disturbed_sq_ft=application.corrected_sq_ft)

    relies, allowance = False, allowance_of(answers.subdivision if application.has_legal_clock else "")
    if allowance and allowance.case.pk == application.case_id:
        allowance = None  # A subdivision is not a lot in itself.
    if allowance:
        # The lot is part of the subdivision's common plan, whatever it adds itself.
        project = replace(project, other_impervious_sq_ft=max(project.other_impervious_sq_ft, allowance.total))
        # The subdivision's plan provides for houses, not for another road or plat.
        only_a_lot = not project.new_road and project.land_division is not LandDivision.SUBDIVISION
        fits = only_a_lot and project.new_impervious_sq_ft <= _left_for(application, allowance)
        relies = (filed or application.filed).relies_on_parent_plan if as_filed else fits

    said = determinations(application.case)
    needs_own_plan = [each.applies for each in said if each.need is Need.STORMWATER_MANAGEMENT][-1:] == [True]
    relies = relies and not needs_own_plan
    found = screening.screen(project, law(), said)
    scope = scope_of(
        application.legal_kind,
        project,
        found,
        law(),
        relies_on_parent_plan=relies,
        criteria=frozenset(answers.criteria),
    )
    overdraws = allowance and not relies and not found.findings[Need.STORMWATER_MANAGEMENT].exempt
    if overdraws and application.kind == Kind.PERMIT:
        # Every subdivision needs a plan (195-6B(1)), so what its own does not cover needs one, however small.
        scope = replace(scope, stormwater_plan=True)
    if application.kind == Kind.SHORELAND and (lot := answers.lot()):
        scope = replace(scope, shoreland=check_lot(lot, law()))
    if not as_filed:
        answers = _fit_documents(application, answers, {each.kind for each in submittals_for(scope, law())})
    return Assessment(answers, found, scope, application.waived, allowance, relies)


def _fit_documents(application: Application, answers: Answers, asked: set[str]) -> Answers:
    """A file of a kind no longer asked for moves to "other", unless it only came along from an earlier application."""
    documents = {kind: pks for kind, pks in answers.documents.items() if kind in asked and pks}
    if stray := [pk for kind, pks in answers.documents.items() if kind not in asked for pk in pks]:
        own = Q(submissions=None) | Q(submissions__application=application)
        kept = Document.objects.filter(own, pk__in=stray).values_list("pk", flat=True)
        if other := list(dict.fromkeys([*documents.get("other", []), *kept])):
            documents["other"] = other
    return answers.changed({"documents": documents})


def _left_for(application: Application, allowance: Allowance) -> Decimal:
    """What is left, counting back what this same application has drawn already."""
    filed = application.submission
    draws = application.kind == Kind.PERMIT and application.case.parent_id == allowance.case.pk
    if filed and filed.relies_on_parent_plan and draws:
        return allowance.left + filed.answers.project().new_impervious_sq_ft
    return allowance.left
