from office.corrections.rules import correcting
from tests.corrections.support import correct, correction_page
from tests.reviews.support import march, refused, state, words
from tests.shared.visitor import Visitor
from tests.village import fresh


def test_a_correction_is_previewed_and_keeps_the_old_value_who_and_why(village):
    permit = village.approve_permit(village.file(address="12 Elm St"))
    case, page = permit.case, correction_page(village.clerk, "site", permit.case)
    assert page.value("address") == "12 Elm St"

    preview = page.preview(address="21 Elm St", reason="Digits swapped.")
    assert "Site address: was 12 Elm St, now 21 Elm St" in preview and fresh(case).address == "12 Elm St"
    preview.save()

    event = case.events.get(kind="corrected")
    assert (event.actor, event.detail) == (
        village.clerk,
        "Site address: was 12 Elm St, now 21 Elm St\nWhy: Digits swapped.",
    )
    assert "Site address | 12 Elm St | 21 Elm St" in words(case.letters.get(kind="record_corrected"))
    assert ["Site", "21 Elm St"] in permit.versions.last().letter.content["regarding"]


def test_nobody_gets_a_correction_of_what_they_were_never_sent(village):
    case = village.file_on_paper(address="12 Elm St").case
    correct(village.clerk, "site", case, address="21 Elm St")
    assert not case.letters.filter(kind="record_corrected").exists()
    assert ["Site", "21 Elm St"] in case.letters.get(kind="receipt").content["regarding"]


def test_a_correction_needs_a_reason_and_a_change(village):
    page = correction_page(village.clerk, "site", village.file().case)
    assert "Fill this in" in page.send(address="21 Elm St").problems
    assert "Nothing has changed" in page.send(reason="None.").problems


def test_only_those_who_may_correct_a_record_are_offered_it(village):
    case, own = village.file().case, village.file(by=village.clerk).case
    readers = (village.clerk, village.inspector, village.owner, village.user("Sam Stranger"))
    assert [correction_page(each, "site", case).status for each in readers] == [200, 403, 403, 404]
    assert correction_page(village.clerk, "site", own).status == 403
    link = f"/correct/site/{case.pk}/"
    assert [link in Visitor(each).open(case, "correct/").links for each in readers[:2]] == [True, False]


def test_no_correction_reopens_a_lapse(village):
    application = village.file()
    village.go_to(march(16))
    with refused("no correction can"), correcting(application.case, village.now):
        reopened = fresh(application)
        reopened.correct_lapse()
        reopened.save()
    assert state(application) == "deemed_approved"
