"""Letters leave, fail to leave, are recorded late, and come back."""

from datetime import timedelta

from accounts.refusals import Refused
from cases.changes import one_change
from cases.models import Delivery, Letter, Mail, Office, Party
from cases.services import notes
from office.letters import deliveries, emailed_letters
from office.mail import postman
from reviews.models import Application
from reviews.services import late_records, out_of_order
from tests.simulation.moves import move
from tests.village import fresh

MAILED = Delivery.How.MAILED


def in_tray(world):
    slow = {each.pk for each in world.all(Mail) if each.queued_at <= world.village.now - timedelta(hours=1)}
    return [
        each
        for each in world.all(Delivery, state=("to_print", "returned", "emailing"))
        if (each.state != "emailing" or each.mail_id in slow) and each.pk not in world.in_the_post
    ]


def to_addressees(world):
    return [each for each in in_tray(world) if each.is_addressee and not each.printed_on][::-1]


def pressing(world):
    """Those that something waits for."""
    kinds = ("draw_notice", "violation_notice", "stop_work", "revocation")
    letters = {each.pk for each in world.all(Letter) if each.stops_clock or each.kind in kinds}
    return [each for each in to_addressees(world) if each.letter_id in letters]


def printed(world, chosen):
    with one_change():  # Printing locks the case three times for each letter.
        deliveries.print_run([fresh(each) for each in chosen], both_sides=False, **world.by("clerk"))
    return [each for each in map(fresh, chosen) if each.state == "printed"]


def record(world, delivery, on, how=MAILED):
    letter = delivery.letter
    answered = letter.pk in world.crossed if out_of_order.possible_answer(letter) else None
    if delivery.is_addressee:
        world.left_on[letter.pk].add(on)
    if Delivery.objects.outdated_printouts().filter(pk=delivery.pk).exists():
        deliveries.record_outdated_sent(delivery, how=how, on=on, answered=answered, **world.by("clerk"))
    else:
        deliveries.record_sent(delivery, how=how, on=on, answered=answered, **world.by("clerk"))


@move(16, lambda world: bool(world.all(Mail, state="queued")) and not world.all(Office)[0].held_since)
def send_email(world):
    postman.retry_now()
    postman.send_mail(world.village.now)


@move(1, lambda world: world.mail_server == "up")
def mail_server_fails(world):
    world.mail_server = world.pick(["down", "refusing"])


@move(4, lambda world: world.mail_server != "up")
def mail_server_recovers(world):
    world.mail_server = "up"


@move(9, lambda world: any(not each.printed_on for each in in_tray(world)))
def mail_the_tray(world):
    for each in printed(world, (to_addressees(world) + [each for each in in_tray(world) if not each.is_addressee])[:2]):
        if (each := fresh(each)).state == "printed":  # Sending one letter can overtake the next.
            record(world, each, world.today)


@move(22, pressing)
def mail_one_letter(world, delivery):
    for each in printed(world, [delivery]):
        record(world, each, world.today, world.pick([MAILED, Delivery.How.HANDED_OVER]))


@move(8, pressing)
def mail_without_recording(world, delivery):
    for each in printed(world, [delivery]):
        world.in_the_post.setdefault(each.pk, world.today)


@move(4, lambda world: world.all(Delivery, pk=tuple(world.in_the_post)))
def record_mailing_late(world, delivery):
    if on := world.in_the_post.pop(delivery.pk, None):
        application = Application.objects.filter(requests__letter=delivery.letter).first()
        application = application or Application.objects.filter(decisions__letter=delivery.letter).first()
        if application and application.lapse_letter_id and on <= application.clock.due_on:
            world.left_on[delivery.letter_id].add(on)
            proof = {"reason": "It was mailed.", "documents": [world.village.upload("proof.pdf", world.village.clerk)]}
            late_records.record_timely_notice(
                application, notice=delivery.letter, sent_on=on, **proof, **world.by("clerk")
            )
        else:
            record(world, delivery, on)


@move(1, to_addressees)
def print_and_leave_on_the_desk(world, delivery):
    printed(world, [delivery])


@move(4, lambda world: [each for each in world.all(Delivery) if each.printed_on and each.pk not in world.in_the_post])
def clear_the_desk(world, delivery):
    if delivery.state == "printed":
        record(world, delivery, world.today)
    else:
        deliveries.throw_away(delivery, **world.by("clerk"))


def unopened(world):
    online = tuple(each.pk for each in world.all(Party, ended_on=None) if each.user_id)
    return world.all(Delivery, party_id=online, is_addressee=True, state=("emailing", "to_print", "printed"))[::-1]


@move(2, unopened)
def open_in_the_portal(world, delivery):
    if not (reader := delivery.party.user):
        raise Refused("Their access has been taken back.")
    if reader.email_confirmed or delivery.email_counts or not delivery.letter.stops_clock:
        world.left_on[delivery.letter_id].add(world.today)
    emailed_letters.opened(delivery.letter, reader=reader, now=world.village.now)


@move(2, lambda world: world.all(Delivery, state="sent", how=("online", "mailed"))[:-5:-1])
def letter_comes_back(world, delivery):
    deliveries.record_returned(delivery, why="No such address.", **world.by("clerk"))


@move(1, lambda world: world.all(Delivery, state="returned"))
def stop_trying(world, delivery):
    deliveries.stop_trying(delivery, reason="Nobody knows where they went.", **world.by("clerk"))


@move(1, lambda world: [each for each in world.all(Mail, state="queued") if each.error and each.letter_id])
def give_up_on_an_email(world, mail):
    emailed_letters.send_on_paper_instead(mail, **world.by("clerk"))


@move(1, lambda world: [*world.on_the_case()[:1], world.village.clerk])
def write_a_message(world, user):
    notes.send_message(world.case, text="When can we meet?", **world.by(user))
