"""Filing, reviewing and deciding."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from accounts.models import User
from cases.models import Case, Delivery, Hold, Letter, Party
from cases.services import parties
from cases.services.accounts import invitations
from office.endings import transfers
from ordinance.review import Kind
from permits.terms import Terms
from reviews.answers import Answers
from reviews.approval import Approval
from reviews.models import Application, Decision, InformationRequest, Submission
from reviews.services import contributions, decisions, drafts, fees, filing, recounts, requests
from reviews.services.versions import Signature
from tests.ordinance.projects import ON_THE_CLOCK
from tests.reviews.support import COUNTY, mark_all_met
from tests.simulation.moves import move
from tests.village import BY_KIND, ENGINEER, OWNER, POLE_BARN, SUBDIVISION

SIZES = {"small": {}, "acre": {"disturbed_sq_ft": 60000, "engineer": ENGINEER}, "subdivision": SUBDIVISION}
ON_PAPER = Signature(Submission.Method.PAPER, "Olive Owner", "Landowner")


def undecided(world):
    waiting = {each.pk for each in world.all(Letter, sent_on=None, canceled=False)}
    decided = {each.application_id for each in world.all(Decision) if each.letter_id in waiting}
    return [each for each in reversed(world.open_applications()) if each.pk not in decided]


def terms(world, **more):
    cents = 0 if world.project.public else world.pick([1000000, 1000000, 250000, 0])
    expires_on = world.ahead(200, 200, 40, 10)
    given = {"assurance_cents": cents, "estimate_cents": 2 * cents or None, "engineer_waived": True, **more}
    return Terms(expires_on=expires_on, **given)


@move(0, lambda world: not world.all(Case))
def file(world):
    village, project = world.village, world.project
    answers = {**SIZES[project.size], "publicly_funded": project.public}
    if project.route == "unconfirmed":
        User.objects.filter(pk=village.owner.pk).update(email_confirmed=False)
    if project.route.startswith("paper"):
        file_on_paper(world, project.kind, Answers.model_validate({**POLE_BARN, **answers}))
    elif project.route == "by_engineer":
        draft = village.draft(project.kind, by=village.engineer, role=Party.Role.ENGINEER, **answers)
        form = [village.upload("signed.pdf", village.engineer)]
        signature = Signature(Submission.Method.SIGNED_FORM, "Olive Owner", "Landowner", world.today, forms=form)
        code = drafts.form_code(drafts.working_copy(draft, village.engineer))
        filing.submit(draft, signature=signature, seen=code, **world.by(village.engineer))
    else:
        village.file(project.kind, **answers)


def file_on_paper(world, kind, answers, case=None):
    plans = {"sketch": [world.village.upload("sketch.pdf", world.village.clerk).pk]}
    answers = answers.changed({**BY_KIND.get(kind, {}), "documents": plans})
    signature, received_on = ON_PAPER, world.lately(date(2027, 2, 22))
    if world.project.route == "paper_with_consent" and not case:
        answers = answers.changed({"owner": {**OWNER, "email": world.village.owner.email}})
        signature = replace(signature, consents_to_email=True)
    filing.file_on_paper(
        kind, answers, signature=signature, received_on=received_on, case=case, confirmed=True, **world.by("clerk")
    )


def file_again(world, kind, revises=None):
    village, case, user = world.village, world.case, world.owner_or_clerk()
    if user == village.clerk:
        file_on_paper(world, kind, drafts.answers_so_far(case), case)
    else:
        drafts.start_next(case, kind, revises=revises, **world.by(user))
        village.submit(village.draft(kind, by=user, case=case), user)


def nothing_in_hand(world):
    return not (world.open_applications() or world.permits())


@move(10, nothing_in_hand)
def file_for_a_permit(world):
    last = world.all(Application, kind="permit")[-1:]
    revises = [each for each in last if each.state == "disapproved"]
    file_again(world, Kind.PERMIT, *revises)


@move(1, lambda world: len(world.open_applications()) < 2)
def file_another_kind(world):
    file_again(world, world.pick([kind for kind in ON_THE_CLOCK if kind != Kind.PERMIT]))


@move(5, undecided)
def ask_the_applicant(world, application):
    item = world.pick(["Show the stockpile.", "Add a tracking pad.", "Size the culvert."])
    requests.ask_applicant(application, items=[item], **world.by("reviewer"))


@move(1, undecided)
def ask_an_agency(world, application):
    requests.ask_agency(application, agency=COUNTY, question="Is it a wetland?", **world.by("reviewer"))


def open_requests(world):
    still_open = tuple(each.pk for each in world.open_applications())
    return [each for each in world.all(InformationRequest, application_id=still_open, answered_on=None) if each.told_on]


@move(14, lambda world: [each for each in open_requests(world) if not each.agency])
def answer(world, request):
    send_a_version(world, request.application, world.holder_or_clerk(), request.told_on)


@move(1, lambda world: world.open_applications())
def send_changes_unasked(world, application):
    send_a_version(world, application, world.holder_or_clerk(), world.today)


def mailed_unrecorded(world):
    letters = tuple(each.letter_id for each in world.all(Delivery, pk=tuple(world.in_the_post), state="printed"))
    asked = world.all(InformationRequest, letter_id=letters, agency="", told_on=None)
    return [each for each in asked if each.letter_id not in world.crossed]


@move(30, mailed_unrecorded)
def answer_before_the_mailing_is_recorded(world, request):
    send_a_version(world, request.application, world.village.clerk, world.today)
    world.crossed.add(request.letter_id)


def send_a_version(world, application, user, not_before):
    """With a new revision of one of its documents."""
    filed = application.filed
    if kinds := sorted(kind for kind, pks in filed.answers.documents.items() if pks):
        kind = world.pick(kinds)
        revised = {**filed.answers.documents, kind: [world.village.upload(f"{kind}.pdf", user).pk]}
        drafts.save_step(application, "documents", changes={"documents": revised}, **world.by(user))
    on = world.lately(max(not_before, filed.received_on))
    requests.answer(application, note=f"Revision {filed.version}.", on=on, confirmed=True, **world.by(user))


@move(6, lambda world: [each for each in open_requests(world) if each.agency])
def agency_answers(world, request):
    requests.record_agency_answer(request, on=world.lately(request.told_on), confirmed=True, **world.by("clerk"))


def approvable(world):
    """A change to a permit waits for its fee, and a release for any hold."""
    held = world.all(Hold, blocks="termination", lifted_on=None)
    waiting = ["amendment", "transfer"] * bool(world.due) + ["partial_release"] * bool(held)
    return [each for each in undecided(world) if each.kind not in waiting]


@move(14, approvable)
def approve(world, application):
    approval = Approval(conditions=["Sweep the road."] * world.one_in(3))
    approval = application.legal_kind.as_requested(application, approval)
    if application.kind == Kind.PERMIT:
        approval.terms = terms(world)
    elif application.kind == Kind.TECHNICAL_EXEMPTION:
        approval.criteria_met, approval.watershed = ["site_conditions"], "Bark River"
        approval.contribution = [] if world.project.public or world.one_in(2) else [("Wet pond", 120000)]
    elif application.kind == Kind.CERTIFICATION:
        mark_all_met(world.village, application)
    grant = transfers.verify if application.kind == Kind.TRANSFER else decisions.approve
    grant(application, approval=approval, **world.by("reviewer"))


@move(3, undecided)
def disapprove(world, application):
    reasons = {"reasons": ["The silt fence is uphill."], "finding": "The soil drains well."}
    decisions.disapprove(application, **reasons, **world.by("reviewer"))


def unsent_notices(world):
    posted = {each.letter_id for each in world.all(Delivery, pk=tuple(world.in_the_post))}
    waiting = tuple({each.pk for each in world.all(Letter, sent_on=None, canceled=False)} - posted)
    return [*world.all(Decision, letter_id=waiting), *world.all(InformationRequest, letter_id=waiting)]


@move(2, unsent_notices)
def take_a_notice_back(world, notice):
    decisions.take_back(notice.application, notice.letter, **world.by("reviewer"))


@move(2, lambda world: world.open_applications())
def withdraw(world, application):
    on = world.lately(application.received_on)
    filing.withdraw(application, reason="Plans changed.", on=on, **world.by(world.owner_or_clerk()))


@move(2, lambda world: [each for each in undecided(world) if each.kind == Kind.PERMIT])
def correct_the_area(world, application):
    area = Decimal(world.pick([90000, 9000, 43560]))
    recounts.correct(
        application, kind=Kind.PERMIT, disturbed_sq_ft=area, reason="Measured.", confirmed=True, **world.by("clerk")
    )


@move(1, lambda world: world.open_applications())
def log_review_time(world, application):
    fees.log_time(application, hours=Decimal("1.5"), work="Checked the plan.", **world.by("reviewer"))


def exempted(world):
    return [] if world.project.public else world.all(Application, kind="technical_exemption", state="deemed_approved")


@move(2, exempted)
def bill_a_contribution(world, application):
    lines = [("Wet pond", 120000)]
    contributions.add_contribution(application, watershed="Bark River", lines=lines, **world.by("reviewer"))


@move(1, lambda world: world.all(Party, role="owner", ended_on=None))
def owner_moves_house(world, owner):
    address = f"{world.pick(range(1, 9))} New Rd\nSampleton, WI 53000"
    parties.update(owner, details={"address": address}, **world.by("clerk"))


@move(1, lambda world: world.all(Party, role="owner", ended_on=None, user_id=None, name="Nina Newowner"))
def buyer_goes_online(world, owner):
    parties.update(owner, details={"email": world.village.buyer.email}, **world.by("clerk"))
    invitations.accept(invitations.invite(owner, **world.by("clerk")), **world.by(world.village.buyer))
