"""What must be so after every step. Each works from the rows and the ordinance, not from the code that it checks."""

from datetime import timedelta

from cases.models import Case, Delivery, Letter, Mail, Office
from enforcement.models import Appeal, Order
from office.audit import checks, standings
from office.audit.faults import Scope
from office.standing import storing
from office.standing.reading import standing_for
from office.standing.tables import StoredStanding
from office.standing.tasks import Ref
from office.standing.working_out import standing_of
from permits.construction.record import site_of
from permits.construction.schedule import miss_of
from permits.models import Permit
from permits.models.construction import Work
from reviews.models import Application, Decision, InformationRequest, ReviewPeriod, Submission
from tests.simulation.world import HOLIDAYS

ACRE = 43560


def check(world):
    """A stored standing that is marked stale is stored again. Any other must equal a fresh one."""
    case, now = world.all(Case)[0], world.village.now
    if storing.is_current(StoredStanding.objects.get(), now):
        world.standing = world.memory.recall("standing", lambda: standing_of(case, now), now=now)
    else:
        assert storing.store_stale(now) == 0
        world.standing = standing_for(case, now)
    for oracle in ORACLES:
        oracle(world)


def the_audit_finds_nothing(world):
    for name, look in checks.CHECKS.items():
        found = world.memory.recall(name, lambda look=look: [fault.text for fault in look(Scope())])
        assert not found, found[0]


def the_stored_standing_is_fresh_and_whole(world):
    found = list(standings.faults(world.all(Case)[0], world.standing, world.village.now))
    assert not found, found[0]


def a_letter_counts_from_the_day_it_left(world):
    for letter in world.all(Letter):
        if letter.sent_on:
            assert letter.sent_on in world.left_on[letter.pk], f"“{letter.title}” counts from a day it did not leave."
            words = world.earlier.setdefault(("words", letter.pk), letter.html)
            assert letter.html == words, f"“{letter.title}” was changed after it was sent."


def working_days_after(day, count):
    while count:
        day += timedelta(days=1)
        count -= day.weekday() < 5 and day not in HOLIDAYS
    return day


def period_of(world, application):
    """195-7F."""
    if application.kind == "permit":
        area = application.corrected_sq_ft or world.get(Submission, application.submission_id).answers.disturbed_sq_ft
        return 20 if area >= ACRE else 10
    return 20 if application.kind == "technical_exemption" else 10


def each_clock_follows_from_the_letters_that_left(world):
    held = world.all(Office)[0].held_since
    for application in world.all(Application, state=("in_review", "waiting", "deemed_approved", "lapsed")):
        name, requests = f"Application {application.pk}", world.all(InformationRequest, application_id=application.pk)
        told = [each for each in requests if not each.letter_id or world.get(Letter, each.letter_id).sent_on]
        told = [each for each in told if not (each.letter_id and world.get(Letter, each.letter_id).canceled)]
        unanswered = [each for each in told if not each.answered_on]
        assert (application.state == "waiting") == bool(unanswered), f"{name} is wrong about waiting for an answer."
        crossed = [each for each in unanswered if each.letter_id in world.crossed]
        assert not crossed, f"{name} waits for an answer that came before the mailing was recorded."
        for decision in world.all(Decision, application_id=application.pk):
            letter = world.get(Letter, decision.letter_id)
            assert not letter or not letter.sent_on or letter.canceled, (
                f"{name} is undecided, but its decision has left."
            )
        if unanswered or not application.has_legal_clock:
            continue
        began = max([application.received_on, *(each.answered_on for each in told)])
        due = working_days_after(began, period_of(world, application))
        if application.decided_on and application.corrected_sq_ft:  # No correction reopens a lapse.
            due = min(due, application.decided_on - timedelta(days=1))
        assert world.get(ReviewPeriod, application.period_id).due_on == due, f"{name} should be due on {due}."
        lapsed = world.standing.item(application).state != "in_review"
        assert lapsed == (due < world.today) or (held and not lapsed), f"{name} is wrong about its last day, {due}."
        assert application.decided_on in (None, due + timedelta(days=1)), f"{name} lapsed on the wrong day."


def work_goes_ahead_only_under_a_permit_that_nothing_bars(world):
    """Reading 29, and 195-13B."""
    staying = world.all(Appeal, state=("filed", "hearing_set"), peril_on=None)
    binding = [
        order
        for order in world.all(Order, lifted_on=None)
        if world.get(Letter, order.letter_id).sent_on and all(each.letter_id != order.letter_id for each in staying)
    ]
    fallen = [each for each in world.all(Appeal, state=("reversed", "variance")) if each.standing != "party"]
    opposed = {each.letter_id for each in (*fallen, *staying) if each.standing != "party"}
    for permit in world.all(Permit):
        granted = world.all(Application, permit_id=permit.first_phase_id or permit.pk)
        letters = {each.lapse_letter_id for each in granted}
        letters |= {
            each.letter_id for one in granted for each in world.all(Decision, application_id=one.pk, approves=True)
        }
        expired = permit.expires_on and permit.expires_on < world.today and not world.all(Office)[0].held_since
        bars = [
            *(f"the {each.kind} order" for each in binding if each.kind == "stop_work" or each.permit_id == permit.pk),
            *(["an appeal"] if letters & opposed - {None} else []),
            *(["its expiry"] if expired else []),
            *([f"its being {permit.state}"] if permit.state != "active" else []),
        ]
        item = world.standing.item(permit)
        assert not (bars and item.may_work), f"Work may go ahead under {permit.number} in spite of {bars[0]}."
        assert bars or item.may_work, f"Nothing bars {permit.number}, but it says: {item.text}"
        assert item.may_work or "Work may go ahead" not in item.text, item.text


def the_books_agree_with_what_came_in(world):
    assert world.on_the_books() == world.books, f"The books show {world.on_the_books()}, not {world.books}."


def a_permit_keeps_its_conditions(world):
    """No move here takes one away."""
    for permit in world.issued():
        before = world.earlier.get(("conditions", permit.pk), []) if permit.expires_on else []
        lost = set(before) - set(permit.special_conditions)
        assert not lost, f"Permit {permit.number} lost the condition: {min(lost)}"
        world.earlier["conditions", permit.pk] = permit.special_conditions


def a_miss_stays_unless_staff_excuse_it(world):
    if any(each.log_required for each in world.all(Work)):
        now = world.village.now
        misses = world.memory.recall("misses", lambda: set(map(miss_of, site_of(world.case, now).missed)), now=now)
        gone = world.earlier.get("misses", set()) - misses
        assert not gone or world.forgives_misses, f"The inspection missed on {min(gone)[0]} is no longer missed."
        world.earlier["misses"] = misses
    else:  # The start of work may have been struck.
        world.earlier.pop("misses", None)


def every_letter_on_paper_has_a_task(world):
    with_tasks = {each.about for each in world.standing.tasks}
    for delivery in world.all(Delivery, state=("to_print", "printed", "returned")):
        assert Ref.to(delivery) in with_tasks, f"Nothing asks anyone to send letter {delivery.letter_id}."
    for letter in world.all(Letter, sent_on=None, canceled=False):
        (copy,) = world.all(Delivery, letter_id=letter.pk, is_addressee=True)
        mail = world.get(Mail, copy.mail_id)
        on_its_way = copy.state in ("to_print", "printed") or (copy.state == "emailing" and mail.state == "queued")
        assert on_its_way, f"“{letter.title}” waits, but is neither in the tray nor in the outbox."


ORACLES = [
    a_letter_counts_from_the_day_it_left,
    each_clock_follows_from_the_letters_that_left,
    work_goes_ahead_only_under_a_permit_that_nothing_bars,
    the_books_agree_with_what_came_in,
    a_permit_keeps_its_conditions,
    a_miss_stays_unless_staff_excuse_it,
    every_letter_on_paper_has_a_task,
    the_audit_finds_nothing,
    the_stored_standing_is_fresh_and_whole,
]
