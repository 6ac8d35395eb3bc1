"""Nobody overwrites anybody: a page left open merges answer by answer, or comes back with both."""

from datetime import date

import pytest
from django.urls import reverse

from cases.models import Office
from reviews.services import drafts
from tests.reviews.support import ask, bring_in
from tests.shared.visitor import Visitor
from tests.village import fresh


@pytest.fixture
def asked(village):
    """An application with five comments to answer."""
    application = village.file()
    ask(village, application, *(f"Show item {number}." for number in range(1, 6)))
    return fresh(application)


def engineer_on(village, case):
    user = village.user("Edna Engineer")
    bring_in(village, case, user)
    return Visitor(user)


def answers_of(village, draft):
    return drafts.working_answers(drafts.working_copy(fresh(draft), village.owner))


REPLIES = {f"reply_{number}": f"See sheet {number}." for number in range(1, 6)}


def test_one_word_on_a_stale_answer_page_keeps_the_engineers_five_replies(village, owner, asked):
    engineer, stale = engineer_on(village, asked.case), owner.open(asked, "answer/")
    engineer.open(asked, "answer/").autosave(**REPLIES)
    for note in ("Thanks", "Thanks again"):
        assert stale.autosave(note=note).json() == {"saved": True}
    page = engineer.open(asked, "answer/")
    assert {name: page.value(name) for name in REPLIES} == REPLIES and page.value("note") == "Thanks again"

    assert "were kept" in stale.save(note="Thanks again")
    assert all(reply in owner.open(asked) for reply in REPLIES.values())


def test_two_replies_to_one_item_are_both_shown_and_neither_is_lost(village, owner, asked):
    engineer, stale = engineer_on(village, asked.case), owner.open(asked, "answer/")
    engineer.open(asked, "answer/").autosave(**REPLIES)
    for _ in range(2):
        assert "Someone else has changed" in stale.autosave(reply_2="Ask my engineer.", note="Hi").json()["error"]
    both = stale.send(reply_2="Ask my engineer.", note="Hi")
    assert "See sheet 2." in both.problems and "Ask my engineer." in both.problems
    assert both.value("reply_2") == "Ask my engineer." and fresh(asked).state == "waiting"
    theirs = engineer.open(asked, "answer/")
    assert (theirs.value("reply_2"), theirs.value("note")) == ("See sheet 2.", "Hi")

    both.save(reply_2="See sheet 2, and ask my engineer.")
    assert "See sheet 2, and ask my engineer." in owner.open(asked) and "See sheet 5." in owner.open(asked)


def step(visitor, draft, key):
    return visitor.open(reverse("step", args=[draft.pk, key]))


def test_a_stale_draft_step_changes_only_what_was_typed_on_it(village, owner):
    draft = village.draft()
    stale = step(owner, draft, "quantities")
    step(owner, draft, "quantities").save(disturbed_sq_ft="8.5", disturbed_sq_ft_unit="acres")
    stale.autosave(fill_cu_yd="4")
    stale.save(fill_cu_yd="40")
    answers = answers_of(village, draft)
    assert (answers.disturbed_sq_ft, answers.fill_cu_yd) == (370260, 40)


@pytest.mark.parametrize("button", [None, "later"])
def test_a_clash_on_a_draft_step_keeps_the_saved_answer_until_the_user_chooses(village, owner, button):
    draft = village.draft()
    stale = step(owner, draft, "narrative")
    step(owner, draft, "narrative").save(controls="Straw wattles.")
    both = stale.send(button, controls="A berm.", sequence="Berm first, then dig.")
    assert "Straw wattles." in both.problems and "A berm." in both.problems
    assert (answers_of(village, draft).controls, answers_of(village, draft).sequence) == (
        "Straw wattles.",
        "Berm first, then dig.",
    )
    assert "Not finished" not in owner.open(draft)
    both.save()
    assert answers_of(village, draft).controls == "A berm."


def test_a_page_never_clashes_with_its_own_autosaves_and_can_take_one_back(village, owner):
    draft = village.draft()
    page = step(owner, draft, "quantities")
    for typed in ("9", "ninety", "90,000", "3200"):
        assert page.autosave(disturbed_sq_ft=typed).json() == {"saved": True}
    assert answers_of(village, draft).disturbed_sq_ft == 3200
    assert "were kept" not in page.save(disturbed_sq_ft="40 x 100")
    assert answers_of(village, draft).disturbed_sq_ft == 4000


def test_a_second_click_does_not_undo_what_was_saved_between_the_two(village, owner):
    draft = village.draft()
    first = step(owner, draft, "narrative")
    first.save(controls="A berm.")
    step(owner, draft, "narrative").save(controls="Straw wattles.")
    first.save(controls="A berm.")
    assert answers_of(village, draft).controls == "Straw wattles."


def test_the_offices_details_merge_and_a_box_can_be_cleared(village, administrator):
    village.configure(administers_shoreland=True)
    mine, theirs = (administrator.open(reverse("settings_office")) for _ in range(2))
    theirs.save(phone="262-555-0100", administers_shoreland=False, signer_title="")
    assert "“Phone”" in mine.save(department="Stormwater")
    office = Office.load()
    assert (office.phone, office.department, office.signer_title) == ("262-555-0100", "Stormwater", "")
    assert not office.administers_shoreland


def test_a_clash_outlives_a_typing_slip_elsewhere_and_a_third_change_clashes_again(village, administrator):
    path = reverse("settings_office")
    mine = administrator.open(path)
    administrator.open(path).save(phone="262-555-0100")
    slip = mine.send(name="")
    assert slip.value("phone") == "262-555-0100"
    administrator.open(path).save(phone="262-555-0111")
    both = slip.send(name="Sampleton", phone="262-555-0122")
    assert "262-555-0111" in both.problems and Office.load().phone == "262-555-0111"
    administrator.open(path).save(phone="262-555-0133")
    again = both.send()
    assert "262-555-0133" in again.problems and "262-555-0122" in again.problems
    again.save()
    assert (Office.load().name, Office.load().phone) == ("Sampleton", "262-555-0122")


def test_going_back_to_mend_ones_own_slip_is_no_clash(village, administrator):
    page = administrator.open(reverse("settings_office"))
    page.save(phone="262-555-010")
    page.save(phone="262-555-0100")
    assert Office.load().phone == "262-555-0100"


def test_checked_boxes_merge_one_by_one(village, administrator):
    mine, theirs = (administrator.open(reverse("settings_calendar")) for _ in range(2))
    theirs.save(open_weekdays=["0", "1", "2", "3"])
    mine.save(open_weekdays=["1", "2", "3", "4"])
    assert sorted(Office.load().open_weekdays) == [1, 2, 3]


def test_the_wording_editor_keeps_both_peoples_paragraphs(village, administrator):
    path = reverse("edit_wording", args=["permit"])
    mine, theirs = administrator.open(path), administrator.open(path)
    first, second = [name for name in mine.form.values if name not in ("csrfmiddlewaretoken", "once", "shown")][-2:]
    words = {name: f"{mine.value(name)} Added to {place}." for place, name in enumerate((first, second))}
    theirs.save(**{first: words[first]})
    mine.send("preview", **{second: words[second]}).save()
    assert {name: administrator.open(path).value(name) for name in words} == words


def test_a_persons_details_merge(village, owner, clerk):
    party = village.file().case.owner
    stale = clerk.open(reverse("edit_party", args=[party.pk]))
    owner.open(stale.path).save(phone="262-555-0199")
    stale.save(name="Olivia Owner")
    assert (fresh(party).name, fresh(party).phone) == ("Olivia Owner", "262-555-0199")


def amend(visitor, permit):
    return visitor.open(reverse("amend", args=[permit.number]))


def test_what_changes_between_a_preview_and_its_sending_is_merged_and_previewed_again(village, reviewer):
    permit = village.approve_permit(village.file())
    preview = amend(reviewer, permit).preview(reason="More time.", expires_on="6/30/2028")
    amend(reviewer, permit).send_letter(reason="Mud.", conditions="Sweep the road daily.")
    again = preview.send()
    assert again.is_preview and "Sweep the road daily." in again
    again.save()
    assert (fresh(permit).expires_on, fresh(permit).special_conditions) == (
        date(2028, 6, 30),
        ["Sweep the road daily."],
    )


def test_a_clash_that_arises_during_a_preview_shows_both_and_sends_nothing(village, reviewer):
    permit = village.approve_permit(village.file())
    preview = amend(reviewer, permit).preview(reason="More time.", expires_on="6/30/2028")
    amend(reviewer, permit).send_letter(reason="Less time.", expires_on="3/31/2028")
    both = preview.send()
    assert "3/31/2028" in both.problems and "6/30/2028" in both.problems and both.value("reason") == "More time."
    assert fresh(permit).expires_on == date(2028, 3, 31)


@pytest.mark.parametrize("shown", ["", "[]", "{", '["a", 5]', '["a", {"phone": {"x": 1}, "name": []}]'])
def test_a_page_with_unreadable_marks_is_still_answered(village, administrator, shown):
    assert administrator.open(reverse("settings_office")).send(shown=shown, phone="1").status == 200


def test_design_tables_merge_one_by_one_and_a_clash_shows_both(village, owner):
    path = reverse("design_topic", args=[village.draft().pk, "ponds"])
    mine, theirs = owner.open(path), owner.open(path)
    for name in ("North", "North pond"):
        assert "error" not in theirs.autosave(**{"ponds-0-name": name}).json()
    assert "error" not in mine.autosave(**{"stages-0-pond": "South"}).json()
    assert [owner.open(path).value(name) for name in ("ponds-0-name", "stages-0-pond")] == ["North pond", "South"]

    both = mine.send(**{"stages-0-pond": "South", "ponds-0-name": "South pond"})
    assert "North pond" in both.problems and "South pond" in both.problems
    assert owner.open(path).value("ponds-0-name") == "North pond"
    both.send()
    assert owner.open(path).value("ponds-0-name") == "South pond"
