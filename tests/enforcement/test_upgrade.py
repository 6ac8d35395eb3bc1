"""What the last release knew only by its words gets a key."""

from importlib import import_module
from pkgutil import iter_modules

from django.db import connection
from django.db.migrations.loader import MigrationLoader

from cases.models.letters import LetterSubject
from cases.timeline import record
from enforcement import migrations
from enforcement.models import Action, Appeal, Consequence, Deposit
from enforcement.services import citations, court, orders
from tests.enforcement import steps
from tests.permits import steps as permit_steps
from tests.village import fresh


def test_old_rows_get_their_keys_and_a_reversed_grant_that_stands_goes_back_to_staff(village, permit, violation):
    clerk, case = village.by(village.clerk), permit.case
    steps.set_up_citations(village)
    notice, cited = steps.notice(village, violation), steps.cite(village, violation)
    paid = {"cents": 100, "payer": "Olive", "method": "Cash", "statement_signed": True}
    receipt = citations.take_deposit(cited, **paid, **clerk)
    referral = court.refer(violation, relief=["injunction"], reasons="No answer.", **clerk).letter
    unissued = permit_steps.approved(village)
    won = steps.opposed(village, permit.versions.get().letter)
    ignored = steps.opposed(village, unissued.case.letters.get(kind="permit_approval"))
    steps.hear(village, won, ignored)
    steps.rule(village, won, "reversed")
    steps.rule(village, ignored, "affirmed")
    # As the last release left them.
    Consequence.objects.all().delete()
    LetterSubject.objects.filter(letter=receipt).delete()
    Action.objects.update(notice=None)
    Appeal.objects.update(state="reversed", sets_aside=False, permit=None, application=None)
    why = f"Set aside by the Board of Appeals in appeal {won.number}."
    record(case, "grant_set_aside", f"Permit {permit.number} is revoked", detail=why, **clerk)
    mailed = record(case, "letter_sent", f"“{referral.title}” to Lee Lawyer: mailed", **clerk)
    issued = record(case, "enforcement", f"Citation {cited.number} issued to Olive Owner", shared=True, **clerk)

    (name,) = (each.name for each in iter_modules(migrations.__path__) if each.name.endswith("keys_for_old_facts"))
    import_module(f"enforcement.migrations.{name}").fill(MigrationLoader(connection).project_state().apps, None)

    assert orders.board_took_away(permit) and not fresh(won).left_to_staff
    assert (fresh(mailed).letter, fresh(issued).letter) == (referral, cited.letter)
    assert (receipt.subject(Deposit), Action.objects.get().notice) == (cited.deposits.get(), notice)
    assert (fresh(ignored).permit, fresh(ignored).left_to_staff) == (unissued, True)
    assert (fresh(unissued).state, fresh(ignored.hold).lifted_on) == ("approved", None)
