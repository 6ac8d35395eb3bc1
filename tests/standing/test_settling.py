"""An ending settles each open task, and none slips through."""

import pytest

from accounts.refusals import Refused
from office.endings.settling import Close, Refuse, foresee, settle
from office.standing.parts import letters
from office.today import own_tasks


def is_a_letter(task):
    return task.kind.subject == "letters"


def test_a_kind_with_no_rule_refuses_and_nothing_is_closed(village):
    case, closed = village.file_on_paper().case, []
    with pytest.raises(Refused, match="Settle this first"):
        settle(case, village.now, {"letters": Close(closed.append)})
    assert not closed


def test_a_kind_s_own_rule_comes_before_its_subject_s(village):
    case, closed = village.file_on_paper().case, []
    rules = {"letters": Refuse("No"), letters.TO_PRINT: Close(closed.append)}
    assert len(foresee(case, village.now, rules, among=is_a_letter).closed) == 2 and not closed
    assert settle(case, village.now, rules, among=is_a_letter).closed == closed != []
    assert foresee(case, village.now, {"letters": lambda task: Refuse("No")}, among=is_a_letter).reasons == ["No."]


def test_a_reminder_outlives_any_ending(village):
    case = village.file().case
    own_tasks.add_note(case, text="Call.", remind_on=village.now.date(), **village.by(village.clerk))
    (kept,) = settle(case, village.now, {}, among=lambda task: task.kind.subject == "reminders").kept
    assert kept.text == "Reminder: Call."
