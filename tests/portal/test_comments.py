"""Comments and checklist marks, with two reviewers at work."""

import pytest

from tests.portal.visitor import Visitor
from tests.reviews import support
from tests.reviews.support import printed
from tests.village import fresh


@pytest.fixture
def colleague(village):
    return Visitor(village.user("Cora Colleague", "reviewer"))


def test_the_applicant_sees_no_draft_and_then_exactly_those_sent(village, reviewer, owner):
    application, texts = village.file(), ["Show the stockpile.", "Scrap this one.", "Add a scale."]

    def seen():
        pages = [owner.open(application, rest) for rest in ("", "answer/", "checklist/", "versions/1/")]
        words = " ".join(page.text for page in (*pages, owner.open(application.case)))
        return [text for text in texts if text in words]

    for text in texts:
        reviewer.open(application, "comments/").save(text=text)
    delete = reviewer.open(f"/comments/{application.comments.get(text=texts[1]).pk}/delete/")
    delete.save(), delete.save()
    assert seen() == []
    reviewer.open(application, "ask/").send_letter()
    assert seen() == [texts[0], texts[2]]


@pytest.mark.parametrize("outcome", ["ask", "approve", "disapprove"])
def test_each_outcomes_pdf_has_both_reviewers_comments_once(village, reviewer, colleague, outcome):
    application, texts = village.file(), [f"Remark {letter}." for letter in "ABCDEF"]
    desks = [each.open(application, "comments/") for each in (reviewer, colleague)]
    for number, text in enumerate(texts):
        desks[number % 2].save(text=text)
    reviewer.open(application, f"{outcome}/").send_letter()
    words = printed(application.case.letters.get(stops_clock=True))
    assert [words.count(text) for text in texts] == [1] * 6


def test_a_comment_points_to_a_page_that_exists(village, reviewer):
    application = village.file()
    sketch = application.filed.answers.documents["sketch"][0]
    page = reviewer.open(application, "comments/").send(text="Too steep.", document=sketch, page="99")
    assert "ends at page" in page.problems
    page.save(page="1")
    assert (application.comments.get().document_id, application.comments.get().page) == (sketch, 1)


def test_an_edit_never_overwrites_a_colleagues_unseen(village, reviewer, colleague):
    comment = support.comment(village, village.file(), "First words.")
    mine, theirs = (each.open(f"/comments/{comment.pk}/") for each in (reviewer, colleague))
    theirs.save(text="Cora's words.")
    clash = mine.send(text="Rita's words.", page="0")
    assert "Cora's words." in clash.problems and clash.value("text") == "Rita's words."
    assert fresh(comment).text == "Cora's words."
    clash.save(page="")
    assert fresh(comment).text == "Rita's words."


def test_answered_comments_are_closed_or_carried_into_the_next_letter(village, reviewer):
    application = village.file()
    support.ask(village, application, "Show the stockpile.", "Add a scale.")
    support.answer(village, application)
    first, second = application.comments.order_by("number")
    reviewer.open(f"/comments/{first.pk}/close/").save()
    reviewer.open(f"/comments/{second.pk}/carry/").save(follow_up="It is still missing.")
    preview = reviewer.open(application, "ask/").preview()
    assert "It is still missing." in preview and "Show the stockpile." not in preview


def test_marks_save_singly_or_together_and_a_clash_is_told(village, reviewer, colleague):
    application = village.file()
    first, second = support.sections(application)[:2]
    mine, theirs = (each.open(application, "marks/") for each in (reviewer, colleague))
    one = {f"mark:{first}": "not_met", f"seen:{first}": "", "version": "1"}
    assert colleague.in_background(theirs.path, one).json() == {"saved": True}
    clash = reviewer.in_background(mine.path, {**one, f"mark:{first}": "met"})
    assert (clash.status_code, clash.json()["mark"]) == (409, "not_met")
    assert "Cora Colleague has just marked" in mine.send(**{f"mark:{first}": "met", f"mark:{second}": "met"})
    assert dict(application.marks.values_list("section", "mark")) == {first: "not_met", second: "met"}
    clerk = Visitor(village.clerk)
    clerk.open(mine.path)
    assert "Only a reviewer" in clerk.in_background(mine.path, one).json()["error"]
