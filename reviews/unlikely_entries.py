"""What staff are asked about once, before they record a paper filing or approve."""

import re
from collections.abc import Iterator
from datetime import date

from django.db.models import Q

from cases.formatting import listed
from cases.models import Case, CaseParcel, Parcel, Party
from ordinance.review import Kind
from ordinance.screening import Need
from permits.models.bmps.agreement import Agreement
from reviews import slips
from reviews.answers import Answers
from reviews.assessment import Assessment, assess
from reviews.kinds import KINDS
from reviews.models import Application, Submission
from reviews.models.application import OPEN
from reviews.versions import SUPPORTING, documents_by_kind, kind_label

State = Application.State


def about_paper(
    kind: str, answers: Answers, *, received_on: date, signed_on: date | None, case: Case | None
) -> list[str]:
    """The form is keyed in as it is written, since the clock runs on it anyway."""
    zero = KINDS[kind].has_legal_clock and answers.disturbed_sq_ft == 0
    doubts = [
        *_already_filed(kind, answers, case),
        slips.more_paved_than_disturbed(answers),
        "The area disturbed is 0. If the form gives none, leave it blank." if zero else "",
        slips.started_long_ago(answers.start_on, received_on) if kind == Kind.PERMIT else "",
        slips.signed_long_ago(signed_on, received_on),
        slips.beyond_an_exemption(answers.provisions) if kind == Kind.TECHNICAL_EXEMPTION else "",
    ]
    return [doubt for doubt in doubts if doubt]


def _already_filed(kind: str, answers: Answers, case: Case | None) -> Iterator[str]:
    if case:
        if case.applications.filter(kind=kind, state__in=OPEN).exists():
            sought = KINDS[kind].label.lower()
            yield f"This case already has a {sought} application under review. Record changes on that one."
        return
    parcels = CaseParcel.objects.filter(parcel__key__in=map(Parcel.normalize, answers.tax_keys), removed_on=None)
    same_land = Q(case__in=parcels.values("case"))
    if answers.right_of_way:
        same_land |= Q(case__right_of_way__iexact=answers.right_of_way)
    owners = Party.objects.filter(same_land, role=Party.Role.OWNER, ended_on=None, case__opened_on__isnull=False)
    if answers.bmp_maintenance:  # The pond's own case is on the same land, and a repair rightly gets another.
        owners = owners.filter(case__in=Application.objects.filter(state__in=OPEN).values("case"))
    for owner in owners.select_related("case"):
        if _words(owner.name, owner.organization) & _words(answers.owner.name, answers.owner.organization):
            yield (
                f"{owner} already has case {owner.case.number} ({owner.case.name}) on this land. "
                "If this is the same project, enter the filing on that case."
            )


def _words(*names: str) -> set[frozenset[str]]:
    """“Owner, Olive M.” is “Olive Owner”."""
    return {frozenset(re.findall(r"\w\w+", name.casefold())) for name in names if name}


def about_approving(application: Application) -> list[str]:
    if not application.is_open:
        return []
    found = assess(application)
    doubts = list(_about_files(application))
    if application.kind == Kind.PERMIT:
        doubts += _about_permit(application, found)
    if application.kind in (Kind.PERMIT, Kind.CERTIFICATION) and found.scope.stormwater_plan:
        case = application.case
        if not case.agreements.filter(state__in=[Agreement.State.APPROVED, Agreement.State.RECORDED]).exists():
            doubts.append("No maintenance agreement has been approved.")
        if not case.practices.exclude(state="removed").exists():
            doubts.append("There is a stormwater plan, but no pond or other practice is on record.")
    return doubts


def _about_permit(application: Application, found: Assessment) -> Iterator[str]:
    if found.area_unknown:
        yield "The area disturbed is not known. The fee, the plans needed and the inspection log depend on it."
    # A house lot is covered by its subdivision's letter.
    if found.screening.needs(Need.PRELIMINARY_LETTER) and not found.allowance:
        letters = application.case.applications.filter(kind=Kind.PRELIMINARY_LETTER)
        if not letters.filter(state__in=[State.APPROVED, State.LAPSED]).exists():
            yield "The project needs a preliminary review letter, and none has been issued on this case."


def _about_files(application: Application) -> Iterator[str]:
    """An approval should name one current, final revision of each document."""
    first_in: dict[int, Submission] = {}
    for version in (
        Submission.objects.filter(application__case=application.case_id).select_related("application").order_by("pk")
    ):
        first_in = {**dict.fromkeys(version.answers.document_ids, version), **first_in}
    for kind, files in documents_by_kind(application.filed).items():
        if kind in SUPPORTING:
            continue
        versions, names = {first_in[each.pk] for each in files}, listed(each.name for each in files)
        if application.kind != Kind.PRELIMINARY_LETTER and any(
            each.application.kind == Kind.PRELIMINARY_LETTER for each in versions
        ):
            yield f"The {kind_label(kind).lower()} is the one that came with the preliminary review: {names}."
        elif len(versions) > 1 or len({each.name for each in files}) < len(files):
            yield f"The {kind_label(kind).lower()} may be here in two revisions, and all would be approved: {names}."
