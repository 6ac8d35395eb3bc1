"""The ordinance applied to one application's answers, with staff's determinations, corrections and waivers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING

from django.db.models import Q

from cases.law import law
from cases.models import Case, Document
from cases.request_cache import asked_once
from ordinance import screening
from ordinance.checklists import Group, Item, checklist_for
from ordinance.law import Figure
from ordinance.project import LandDivision
from ordinance.review import Kind
from ordinance.screening import Need, Reason, Screening
from ordinance.shoreland import check_lot
from ordinance.submittals import Scope, Submittal, scope_of
from reviews.answers import Answers
from reviews.kinds import KINDS
from reviews.models import Application, Submission
from reviews.subdivisions import Allowance, allowance_of
from reviews.versions import SUPPORTING

if TYPE_CHECKING:
    from reviews.kinds.base import ApplicationKind


@dataclass(frozen=True)
class Assessment:
    answers: Answers
    screening: Screening
    scope: Scope
    waived: list[str]
    allowance: Allowance | None
    relies_on_parent_plan: bool
    area_unknown: bool = False  # It is then given the shorter review period, and is not said to be small.
    superseded: frozenset[int] = frozenset()  # Files that are still checked, but that new ones will replace.

    @property
    def kind(self) -> "ApplicationKind":
        return KINDS[self.scope.kind]

    @property
    def to_file(self) -> Answers:
        """The answers as a version would freeze them."""
        documents = {
            kind: [pk for pk in pks if pk not in self.superseded] for kind, pks in self.answers.documents.items()
        }
        return self.answers.changed({"documents": documents, "additions": [], "owner_installs": False})

    @property
    def review_length(self) -> Figure:
        return self.kind.review_length(self.scope.project)

    @property
    def reasons(self) -> Sequence[Reason]:
        """Why the ordinance asks what it does of this application."""
        if self.area_unknown:
            text = "The area disturbed is not known, so the shorter review period applies until it is."
            return [Reason(self.review_length.section, text)]
        if self.kind.has_legal_clock:
            return self.screening.reasons
        return self.scope.shoreland.reasons if self.scope.shoreland else ()

    @property
    def submittals(self) -> list[Submittal]:
        return [
            replace(each, required=False) if each.kind in self.waived else each
            for each in self.kind.submittals(self.scope)
        ]

    @property
    def missing_documents(self) -> list[Submittal]:
        return [each for each in self.submittals if each.required and not self.answers.documents.get(each.kind)]

    @property
    def checklist(self) -> list[Group]:
        waived = {law().cite(kind) for kind in self.waived}
        return [group for group in checklist_for(self.scope, law()) if group.section not in waived]

    @property
    def checklist_items(self) -> list[Item]:
        return [item for group in self.checklist for item in group.items]


@asked_once
def determinations(case: Case) -> list[screening.Determination]:
    standing = (row for row in case.determinations.all() if not row.struck_on)
    return [screening.Determination(Need(row.need), row.applies, row.reason) for row in standing]


def assess(application: Application, answers: Answers | None = None, *, filed: Submission | None = None) -> Assessment:
    """Assesses the given answers, or else a submission: the latest unless another is named."""
    as_filed = answers is None
    answers = answers or (filed or application.filed).answers
    project = answers.project()
    area = answers.disturbed_sq_ft
    if application.submission_id and area == application.filed.answers.disturbed_sq_ft:
        area = application.disturbed_sq_ft
        project = replace(project, disturbed_sq_ft=area or Decimal(0))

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
    criteria = frozenset(answers.criteria)
    scope = scope_of(application.kind, project, found, law(), relies_on_parent_plan=relies, criteria=criteria)
    overdraws = allowance and not relies and not found.findings[Need.STORMWATER_MANAGEMENT].exempt
    if overdraws and application.kind == Kind.PERMIT:
        # Every subdivision needs a plan (195-6B(1)), so what its own does not cover needs one, however small.
        scope = replace(scope, stormwater_plan=True)
    if application.kind == Kind.SHORELAND and (lot := answers.lot()):
        scope = replace(scope, shoreland=check_lot(lot, law()))
    if not as_filed:
        answers = _fit_documents(application, answers, {each.kind for each in application.legal_kind.submittals(scope)})
    unknown = application.has_legal_clock and area is None
    superseded = frozenset(() if as_filed else _superseded(application, answers))
    return Assessment(answers, found, scope, application.waived, allowance, relies, unknown, superseded)


def _fit_documents(application: Application, answers: Answers, asked: set[str]) -> Answers:
    """A file of a kind no longer asked for moves to "other", unless it only came along from an earlier application."""
    documents = {kind: pks for kind, pks in answers.documents.items() if kind in asked and pks}
    if stray := [pk for kind, pks in answers.documents.items() if kind not in asked for pk in pks]:
        own = Q(submissions=None) | Q(submissions__application=application)
        kept = Document.objects.filter(own, pk__in=stray).values_list("pk", flat=True)
        if other := list(dict.fromkeys([*documents.get("other", []), *kept])):
            documents["other"] = other
    # It goes back if the change that moved it there is dropped.
    for kind, pks in application.filed.answers.documents.items() if application.submission_id else ():
        if kind in asked and kind not in documents and pks and set(pks) <= set(documents.get("other", [])):
            documents |= {kind: pks, "other": [pk for pk in documents["other"] if pk not in pks]}
    documents = {kind: pks for kind, pks in documents.items() if pks}
    return answers.changed({"documents": documents})


def _superseded(application: Application, answers: Answers) -> Iterator[int]:
    """New files supersede the ones filed before, unless the sender has taken some of those out by hand."""
    own = Q(application=application) if application.submission_id else Q(application__case=application.case_id)
    versions = Submission.objects.filter(own).order_by("-pk")
    for kind, pks in answers.documents.items():
        if len(pks) > 1 and kind not in (*SUPPORTING, *answers.additions):
            filed = (set(each.answers.documents.get(kind, [])) for each in versions)
            if (old := next((each for each in filed if each & set(pks)), set())) < set(pks):
                yield from old


def _left_for(application: Application, allowance: Allowance) -> Decimal:
    """What is left, counting back what this same application has drawn already."""
    filed = application.submission
    draws = application.kind == Kind.PERMIT and application.case.parent_id == allowance.case.pk
    if filed and filed.relies_on_parent_plan and draws:
        return allowance.left + filed.answers.project().new_impervious_sq_ft
    return allowance.left
