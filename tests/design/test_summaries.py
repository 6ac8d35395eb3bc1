"""The design summary on an application: who sees what, and when."""

from datetime import date
from decimal import Decimal

import pytest
from django.urls import reverse

from accounts.refusals import NotAllowed
from cases.letters.wording import Text
from ordinance.review import Kind
from reviews.design import record
from reviews.design.record import design_changed
from reviews.letters.design import with_design
from reviews.models.design import ReleaseRate
from reviews.services import comments, design, design_review, drafts, recounts, requests
from tests.design.designs import SOUTH_10_YEAR, enter, filed_with, peaks, the, two_points, with_pond
from tests.reviews.support import answer, approve, ask, disapprove, due, printed, refused, seen_by_applicant, words
from tests.village import fresh

BEDROCK = "Bedrock leaves no room for a larger pond."
NARROW = {"access": [{"name": "Pond", "width_ft": 12}]}


@pytest.fixture
def filed(village):
    return filed_with(village, two_points())


@pytest.fixture
def page(client):
    def read(user, application, query=""):
        client.force_login(user)
        paths = (reverse("design", args=[application.pk]), application.get_absolute_url())
        return " ".join(client.get(path + query).content.decode() for path in paths)

    return read


def missed(application):
    return [check.given for check in record.filed(application).checks if check.misses]


def accept(village, application, key=SOUTH_10_YEAR, **more):
    design_review.accept(application, key, **{"reason": BEDROCK, **more}, **village.by(village.reviewer))


def test_without_a_summary_nothing_is_stored_or_printed(village, django_assert_num_queries):
    application = village.file()
    with django_assert_num_queries(1):
        assert with_design(Text("disapproval", "Disapproved", []), application).blocks == []
    assert not application.design_summaries.exists()


def test_a_miss_does_not_block_filing_and_the_reviewer_is_told(village, filed, page):
    assert (filed.state, missed(filed)) == ("in_review", ["6.5 cfs"])
    assert "The design summary misses 1 standard." in page(village.reviewer, filed)


def test_changes_stay_private_until_the_applicant_sends_them(village, filed, page):
    enter(village, filed, two_points("5.875"))
    assert design_changed(filed) and "5.875" in page(village.owner, filed)
    assert "5.875" not in page(village.reviewer, filed, "?show=draft")
    assert design.typed_so_far(filed, village.reviewer)["peaks"][1]["after_10"] == "6.5"

    answer(village, filed, by=village.clerk)  # Something else came on paper.
    assert "5.875" not in page(village.reviewer, filed)

    answer(village, filed, note="We enlarged the pond.")
    assert "5.875" in page(village.reviewer, filed)
    assert [each.version for each in filed.design_summaries.all()] == [1, 3]
    assert not design_changed(filed)


def test_a_summary_that_the_applicant_empties_is_taken_back(village, filed):
    enter(village, filed, {})
    answer(village, filed)
    assert record.filed(filed) is None


def test_staff_enter_a_paper_summary_in_private_and_then_record_it(village, page):
    application = village.file()
    deadline = due(application)
    village.go_to(date(2027, 3, 4))
    enter(village, application, two_points(), by=village.reviewer)
    answer(village, application)
    assert "South ditch" not in page(village.owner, application, "?show=draft")

    design.record_for_applicant(application, on=date(2027, 3, 2), **village.by(village.clerk))

    assert "entered by the office for version 2 on March 2, 2027" in page(village.owner, application)
    assert (missed(application), due(application)) == (["6.5 cfs"], deadline)


def test_staff_cannot_record_figures_that_were_not_read(village, filed):
    design.save(filed, {"erosion": [{"soil_loss": "lots"}]}, **village.by(village.reviewer))
    with refused("Correct the 1 cell"):
        design.record_for_applicant(filed, **village.by(village.reviewer))


def test_staff_are_warned_before_their_figures_replace_newer_ones(village, filed):
    enter(village, filed, two_points("7"), by=village.reviewer)
    enter(village, filed, two_points("8"))
    answer(village, filed)
    with refused("came with version 2"):
        design.record_for_applicant(filed, **village.by(village.reviewer))

    design.record_for_applicant(filed, confirmed=True, **village.by(village.reviewer))
    assert missed(filed) == ["7 cfs"]


def test_a_review_authoritys_refusal_does_not_carry_our_checks(village):
    application = village.draft(Kind.PRELIMINARY_LETTER)
    enter(village, application, two_points())
    application = village.submit(application)
    accept(village, application)
    ask(village, application)
    refusal = {"authority": "Plan Commission", "requested_on": date(2027, 3, 1), "until": None}
    said = words(recounts.record_extension(application, **refusal, **village.by(village.reviewer)))
    assert "did not grant more time" in said and BEDROCK not in said


def test_a_kind_with_no_design_has_no_summary(village, client):
    application = village.file(Kind.APPLICABILITY_EXEMPTION)
    client.force_login(village.owner)
    assert client.get(reverse("design", args=[application.pk])).status_code == 404
    with refused("no design summary"):
        enter(village, application, two_points())


def test_one_click_makes_one_private_comment(village, filed, client, page):
    client.force_login(village.reviewer)
    for _ in range(2):
        client.post(reverse("design_mark", args=[filed.pk]), {"comment": SOUTH_10_YEAR})

    comment = filed.comments.get()
    assert comment.text.startswith("South ditch: 10-year peak flow. Required: at most 6 cfs. Given: 6.5 cfs.")
    assert comment.section == "195-10D(1)(a)"
    assert "Comment drafted" in page(village.reviewer, filed)
    assert "Comment drafted" not in page(village.owner, filed)

    comments.delete(comment, revision=0, **village.by(village.reviewer))
    assert "Make it a comment" in page(village.reviewer, filed)


def test_an_acceptance_is_private_until_it_prints_with_the_decision(village, page):
    filed = filed_with(village, two_points(**with_pond(to="South ditch")))
    accept(village, filed)
    assert BEDROCK in page(village.reviewer, filed)
    assert BEDROCK not in page(village.owner, filed) + seen_by_applicant(filed.case)
    assert "Accepted as practicable" not in page(village.owner, filed)

    letter = approve(village, filed)

    assert BEDROCK in page(village.owner, filed)
    text = printed(letter)
    for part in ("Attachment: design summary", "At most 6 cfs", BEDROCK, "South ditch: peak flow", "100-year storm"):
        assert part in text
    with refused("not under review"):
        enter(village, filed, two_points("1"))


def test_an_acceptance_ends_when_the_figures_change_or_it_is_taken_back(village, filed):
    accept(village, filed)
    seen = record.filed(filed).pk
    enter(village, filed, two_points("9"))
    answer(village, filed)
    assert not any(line.accepted_because for line in record.marked(record.filed(filed)))
    with refused("changed after you opened"):
        accept(village, filed, seen=seen)

    accept(village, filed)
    design_review.take_back(filed, SOUTH_10_YEAR, **village.by(village.reviewer))
    said = words(disapprove(village, filed))
    assert "Does not meet" in said and BEDROCK not in said


def test_what_cannot_be_accepted(village):
    filed = filed_with(village, two_points(**NARROW))
    with refused("makes no allowance"):
        accept(village, filed, "access/pond/Access easement width")
    with refused("does not miss"):
        accept(village, filed, "peaks/south ditch/1-year peak flow")
    with refused("Say why"):
        accept(village, filed, reason=" ")
    with pytest.raises(NotAllowed):
        design_review.accept(filed, SOUTH_10_YEAR, reason=BEDROCK, **village.by(village.clerk))


@pytest.mark.parametrize("is_filed", [False, True])
def test_a_stormwater_miss_starts_a_technical_exemption_with_the_summary_in_it(village, page, is_filed):
    application = village.draft()
    enter(village, application, two_points(**NARROW))
    if is_filed:
        village.submit(application)
    assert "ask for a technical exemption" in page(village.owner, application)

    exemption = design.ask_for_exemption(fresh(application), **village.by(village.owner))

    answers = drafts.working_answers(drafts.working_copy(fresh(exemption), village.owner))
    assert (exemption.kind, answers.title) == (Kind.TECHNICAL_EXEMPTION, "Pole barn")
    assert answers.provisions == "South ditch: 10-year peak flow (195-10D(1)(a))"
    assert "6.5 cfs" in page(village.owner, exemption)


def test_other_misses_offer_no_exemption(village, page):
    filed = filed_with(village, {**NARROW, "erosion": {"soil_loss": 9}})
    assert "ask for a technical exemption" not in page(village.owner, filed)
    with refused("misses no standard"):
        design.ask_for_exemption(filed, **village.by(village.owner))


def test_stricter_values_recheck_what_is_under_review_and_can_be_lifted(village, filed, client, page):
    decided = filed_with(village, two_points(), kind=Kind.PRELIMINARY_LETTER, case=filed.case)
    approve(village, decided)
    client.force_login(village.reviewer)
    url = reverse("design_stricter", args=[filed.pk])
    assert "must be stricter" in client.post(url, {"peak": "100", "reason": "Floods."}).content.decode()

    client.post(url, {"peak": "95", "reason": "The ditch floods Mill Road."})

    assert (missed(filed), missed(decided)) == (["2 cfs", "3 cfs", "6.5 cfs"], ["6.5 cfs"])
    assert "at most 95%" in page(village.owner, filed) and "Mill Road" in seen_by_applicant(filed.case)
    design_review.set_stricter(filed, {}, reason="The culvert was replaced.", **village.by(village.reviewer))
    assert missed(filed) == ["6.5 cfs"]


def test_a_filed_summary_keeps_its_answers_when_a_release_rate_changes(village, client):
    client.force_login(village.administrator)
    form = {"watershed": "Bark River", "rate_100": "0.5", "approved_on": "1/4/2027"}
    client.post(reverse("release_rate_add"), form)
    assert (
        "already has" in client.post(reverse("release_rate_add"), {**form, "watershed": "bark river"}).content.decode()
    )
    filed = filed_with(village, {"peaks": [peaks("A", (1, 1, 1, 9), (1, 1, 1, 6), acres=10, watershed="Bark River")]})

    client.post(reverse("release_rate_edit", args=[ReleaseRate.objects.get().pk]), {**form, "rate_100": "0.7"})

    assert ReleaseRate.objects.get().by_storm == {100: Decimal("0.7")}
    assert the("100-year peak", record.filed(filed).checks).required == "At most 5 cfs"


def test_a_later_application_can_start_from_the_earlier_summary(village, filed, client, page):
    draft = village.draft(Kind.PRELIMINARY_LETTER, case=filed.case)
    assert "Copy the summary from the stormwater permit application" in page(village.owner, draft)
    client.post(reverse("design_copy", args=[draft.pk]), {"earlier": ""})
    assert missed(village.submit(draft)) == ["6.5 cfs"]


def test_new_figures_alone_are_a_change_worth_sending(village, filed):
    enter(village, filed, two_points("5.875"))
    requests.answer(filed, **village.by(village.owner))
    assert missed(fresh(filed)) == []


def test_our_own_flows_that_fail_the_standard_are_a_finding_that_can_become_a_comment(village, page):
    basins = [{**each, "drains_to": "Creek"} for each in with_pond()["basins"]]  # Paved, and with no pond.
    filed = filed_with(village, {"basins": basins, "peaks": [peaks("Creek", (4, 5, 12, 30), (2, 3, 8, 20))]})
    assert len(missed(filed)) == 4
    assert "10-year peak flow, by our calculation" in page(village.reviewer, filed)
    key = "peaks/creek/10-year peak flow, by our calculation"
    assert design_review.comment_on(filed, key, **village.by(village.reviewer)).section == "195-10D(1)(a)"


def test_a_comment_on_a_miss_since_accepted_does_not_print(village, filed):
    drafted = design_review.comment_on(filed, SOUTH_10_YEAR, **village.by(village.reviewer))
    accept(village, filed)
    design_review.take_back(filed, SOUTH_10_YEAR, **village.by(village.reviewer))
    assert not fresh(drafted).closed
    accept(village, filed)
    assert "Revise the design" not in words(approve(village, filed))
