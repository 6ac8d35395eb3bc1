"""Comments and checklist marks, with two reviewers at work."""

import pytest

from tests.reviews import support
from tests.reviews.support import printed
from tests.shared.visitor import Visitor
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
    assert colleague.in_background(theirs.path, one).json()["saved"]
    clash = reviewer.in_background(mine.path, {**one, f"mark:{first}": "met"})
    assert (clash.status_code, clash.json()["mark"]) == (409, "not_met")
    assert "Cora Colleague has just marked" in mine.send(**{f"mark:{first}": "met", f"mark:{second}": "met"})
    assert dict(application.marks.values_list("section", "mark")) == {first: "not_met", second: "met"}
    clerk = Visitor(village.clerk)
    clerk.open(mine.path)
    assert "Only a reviewer" in clerk.in_background(mine.path, one).json()["error"]


def test_an_item_that_is_not_met_gets_one_draft_comment_which_goes_with_the_mark_unless_it_was_edited(
    village, reviewer, colleague
):
    application = village.file()
    first, second = support.sections(application)[:2]
    page = reviewer.open(application, "marks/").save(**{f"mark:{first}": "not_met", f"mark:{second}": "not_met"})
    reviewer.in_background(page.path, {f"mark:{first}": "not_met", f"seen:{first}": "not_met", "version": "1"})
    edited, untouched = application.comments.all()
    assert (edited.section, untouched.section) == (first, second) and page.value(f"comment:{edited.pk}") == edited.text

    theirs = colleague.open(page.path)
    page = page.save(**{f"comment:{edited.pk}": "Show the pile."})
    clash = theirs.send(**{f"comment:{edited.pk}": "Show the ditch."})
    assert "It now reads: Show the pile. Not saved: Show the ditch." in clash
    page.save(**{f"mark:{first}": "met", f"mark:{second}": "met"})
    assert [each.text for each in application.comments.all()] == ["Show the pile."]


def test_marking_the_rest_met_passes_over_an_item_with_an_open_requirement(village, reviewer):
    application = village.file()
    questioned, advised, *rest = support.sections(application)
    support.comment(village, application, "Show the pile.", section=questioned)
    support.comment(village, application, "Plant trees.", section=advised, weight="recommendation")
    reviewer.open(application, "marks/").save("rest")
    assert set(application.marks.filter(mark="met").values_list("section", flat=True)) == {advised, *rest}


def test_marking_the_rest_met_renews_stale_marks_and_overrules_none(village, reviewer, colleague):
    application = village.file()
    failed, skipped, met, *rest = support.sections(application)
    marks = {f"mark:{failed}": "not_met", f"mark:{met}": "met"}
    old = reviewer.open(application, "marks/").save(**marks)
    assert "Check again" not in old
    support.ask(village, application)
    support.answer(village, application)

    assert "Marked" not in old.send("rest") and application.marks.count() == 2  # That page showed version 1.
    page = reviewer.open(old.path)
    assert "2 marks were made before version 2" in page and page.text.count("Check again: marked on version 1") == 2
    colleague.open(page.path).save(**{f"mark:{skipped}": "not_applicable"})
    page = page.save("rest")

    assert f"Marked {len(rest) + 1} items met." in page and "1 mark was made before version 2" in page
    expected = {failed: "not_met", skipped: "not_applicable", **dict.fromkeys([met, *rest], "met")}
    assert dict(application.marks.values_list("section", "mark")) == expected
