"""Plan review: comments, their rounds, and the checklist."""

import pytest

from accounts.models import Role
from cases.letters.wording import plain_text
from cases.services import notes
from reviews.assessment import assess
from reviews.letters import handouts
from reviews.services import checklist, comments, requests
from tests.reviews.support import (
    TWO_ACRES,
    answer,
    approve,
    ask,
    change,
    comment,
    disapprove,
    printed,
    refused,
    sections,
    seen_by_applicant,
    state,
    words,
)
from tests.village import fresh


def send(village, application):
    return requests.ask_applicant(application, **village.by(village.reviewer))


def items(letter):
    found = [each for block in letter.content["blocks"] for each in block.get("items", [])]
    return [f"{each['number']}. {each['text']}" for each in found if each["number"]]


def on(village, service, row, by=None, **details):
    service(row, revision=fresh(row).revision, **details, **village.by(by or village.reviewer))


def test_draft_comments_are_private_and_a_deleted_one_leaves_no_gap(village):
    application = village.file()
    drafted = [comment(village, application, text) for text in ("Alpha", "Bravo", "Charlie")]
    on(village, comments.delete, drafted[1])
    assert not any(each.text in seen_by_applicant(application.case) for each in drafted)
    assert (state(application), requests.rounds_to_answer(fresh(application))) == ("in_review", [])

    letter = send(village, application)

    assert items(letter) == ["1. Alpha", "2. Charlie"]
    assert len(requests.rounds_to_answer(fresh(application))) == 2
    assert "Bravo" not in seen_by_applicant(application.case)


@pytest.mark.parametrize("outcome", [send, approve, disapprove])
def test_the_letter_for_each_outcome_has_both_reviewers_comments_once(village, outcome):
    application, other = village.file(), village.user("Roy Reviewer", Role.REVIEWER)
    texts = ["Alpha", "Bravo", "Charlie", "Delta", "Echo", "Foxtrot"]
    for text, reviewer in zip(texts, [village.reviewer, other] * 3, strict=True):
        comment(village, application, text, reviewer)

    text = printed(outcome(village, application))

    assert [text.count(each) for each in texts] == [1] * 6


def test_a_comment_keeps_its_number_through_rounds_until_it_is_closed(village):
    application = village.file()
    first, second = comment(village, application, "Alpha"), comment(village, application, "Bravo")
    send(village, application)
    answer(village, application, replies={1: "Done.", 2: "Why?"})
    on(village, comments.close, first)
    on(village, comments.carry, second, follow_up="Because of the creek.")
    comment(village, application, "Charlie")
    assert "creek" not in seen_by_applicant(application.case)

    letter = send(village, application)
    answer(village, application, replies={2: "Moved."})

    assert items(letter) == ["2. Bravo\nStill open: Because of the creek.", "3. Charlie"]
    assert [each.reply for each in second.rounds.all()] == ["Why?", "Moved."]


def test_a_second_request_does_not_repeat_items_that_are_still_unanswered(village):
    application = village.file()
    ask(village, application, "Alpha")

    assert items(ask(village, application, "Bravo")) == ["2. Bravo"]
    answer(village, application)
    assert state(application) == "in_review"


def test_a_comment_that_has_been_sent_cannot_be_reworded_or_deleted(village):
    application = village.file()
    row = comment(village, application, "Alpha")
    send(village, application)

    with refused("words are fixed"):
        on(village, comments.edit, row, text="Omega")
    with refused("words are fixed"):
        on(village, comments.delete, row)


def test_two_reviewers_never_overwrite_each_others_comment(village):
    application, other = village.file(), village.user("Roy Reviewer", Role.REVIEWER)
    row = comment(village, application, "Alpha")
    comments.edit(row, revision=0, text="Rita's words", **village.by(village.reviewer))

    with refused("now reads: Rita's words"):
        comments.edit(row, revision=0, text="Roy's words", **village.by(other))
    with refused("now reads"):
        comments.delete(row, revision=0, **village.by(other))
    assert fresh(row).text == "Rita's words"


def test_a_letter_gives_each_comments_section_and_page_and_marks_advice(village):
    application = village.file()
    sketch = application.filed.documents.get()
    comment(village, application, "Alpha", section="195-9E(1)", document=sketch, page=1)
    comment(village, application, "Bravo", weight="recommendation")

    text = words(send(village, application))

    assert "1. Alpha (195-9E(1); sketch.pdf, page 1)" in text
    assert "2. Recommended, not required: Bravo" in text


def test_a_comment_needs_words_and_a_page_that_exists(village):
    application = village.file()

    with refused("Write the comment"):
        comment(village, application, " ")
    with refused("ends at page"):
        comment(village, application, "Alpha", document=application.filed.documents.get(), page=99)
    with refused("Choose the document"):
        comment(village, application, "Alpha", page=1)


def test_a_private_note_and_its_file_never_reach_the_applicant(village):
    application, file = village.file(), village.upload("gossip.pdf", village.reviewer)
    notes.add_note(application.case, text="Some gossip.", documents=[file], **village.by(village.reviewer))

    with refused("applicant can see"):
        comment(village, application, "Alpha", document=fresh(file))
    with refused("not available"):
        change(village, application, documents={"other": [file.pk]})
    ask(village, application)
    answer(village, application)
    approve(village, application)

    assert "gossip" not in seen_by_applicant(application.case)


def test_a_letter_prints_a_long_link_and_markup_as_typed(village):
    link = "https://plans.example/" + "a" * 158

    text = printed(ask(village, village.file(), f"Use <b>& {{due_on}} from {link}"))

    assert "Use <b>& {due_on} from" in text
    assert link in text.replace(" ", "")


def test_two_reviewers_never_overwrite_each_others_checklist_marks(village):
    application, other = village.file(**TWO_ACRES), village.user("Roy Reviewer", Role.REVIEWER)
    checklist.mark(application, "195-10C(1)", mark="met", seen="", **village.by(village.reviewer))
    checklist.mark(application, "195-10C(2)", mark="not_met", seen="", **village.by(other))

    with refused("Rita Reviewer has just marked"):
        checklist.mark(application, "195-10C(1)", mark="not_met", seen="", **village.by(other))
    assert dict(application.marks.values_list("section", "mark")) == {"195-10C(1)": "met", "195-10C(2)": "not_met"}

    assert checklist.mark(application, "195-10C(1)", mark="", seen="met", **village.by(other)).mark == ""


def test_only_items_that_apply_to_the_project_can_be_marked(village):
    application = village.file()  # A small job has a sketch in place of the site map.

    with refused("not on this application's checklist"):
        checklist.mark(application, "195-10C(1)", mark="met", seen="", **village.by(village.reviewer))
    with refused("met, not met"):
        checklist.mark(application, sections(application)[0], mark="ok", seen="", **village.by(village.reviewer))


def test_the_applicants_sheet_note_and_the_reviewers_mark_leave_each_other_alone(village):
    application = village.file(**TWO_ACRES)
    checklist.mark(application, "195-10C(1)", mark="not_met", seen="", **village.by(village.reviewer))

    checklist.note_sheets(application, {"195-10C(1)": "C-2"}, **village.by(village.owner))

    assert list(application.marks.values_list("mark", "sheet")) == [("not_met", "C-2")]
    assert "| C-2" in plain_text(handouts.checklist(assess(application), {"195-10C(1)": "C-2"}).blocks)
    with refused("60 characters"):
        checklist.note_sheets(application, {"195-10C(1)": "C" * 61}, **village.by(village.owner))
