from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from accounts.refusals import NeedsConfirmation
from cases.models import Mail
from enforcement.models import Complaint
from enforcement.services import complaints, sites, violations
from tests.enforcement import steps
from tests.reviews.support import bring_in, refused
from tests.shared.visitor import ORIGIN, Page, Visitor

REPORT = {"subject": "mud", "place": "Mill Road", "reporter": "Nora Neighbor", "description": "Seen from my porch."}


def send(page, photos=(), address="192.0.2.1", **typed):
    data = {**page.filled(**typed), "photos": [SimpleUploadedFile(name, content) for name, content in photos]}
    response = page.visitor.client.post(page.url, data, follow=True, headers=ORIGIN, REMOTE_ADDR=address)
    return Page(page.visitor, response)


def test_a_visitors_photos_and_words_survive_a_slip(village):
    photos = [("road.jpg", steps.jpeg()), ("ditch.jpg", steps.jpeg("gray")), ("notes.jpg", b"not a picture")]
    page = send(Visitor().open("/report/"), photos, **{**REPORT, "place": ""})
    assert "Fill this in" in page.problems and "notes.jpg is damaged or is not a photo" in page.problems

    assert "C-2027-0001" in send(page, place="Mill Road")
    complaint = Complaint.objects.get()
    assert [each.name for each in complaint.photos.all()] == ["road.jpg", "ditch.jpg"]
    assert complaint.description == "Seen from my porch."
    assert "Nora" not in Mail.objects.get(to=village.inspector.email).body


def test_sending_twice_makes_one_complaint(village):
    page = Visitor().open("/report/")
    for _ in range(2):
        assert "C-2027-0001" in send(page, [("road.jpg", steps.jpeg())], **REPORT)
    assert Complaint.objects.count() == 1


def test_the_eleventh_report_in_an_hour_from_one_address_is_turned_away_with_its_text_kept(village):
    pages = [send(Visitor().open("/report/"), **REPORT) for _ in range(11)]
    assert Complaint.objects.count() == 10
    assert pages[-1].status == 429 and 0 < int(pages[-1].response["Retry-After"]) <= 3600
    assert "too many reports" in pages[-1].problems and pages[-1].value("description") == "Seen from my porch."
    assert "Thank you" in send(pages[-1], address="192.0.2.2")


def test_a_made_up_token_attaches_nothing(village):
    page = Visitor().open("/report/")
    data = {**page.filled(**REPORT), "kept": str(village.upload().pk)}
    page.visitor.client.post(page.url, data, headers=ORIGIN)
    assert not Complaint.objects.get().photos.exists()


def test_nobody_on_the_case_learns_who_complained(village, permit):
    case, picture = permit.case, steps.photo(village, "from-noras-porch.jpg")
    complaint = steps.complain(village, description="Seen from my porch.", photos=[picture])
    complaints.link(complaint, case, **village.by(village.clerk))
    with refused("could identify who reported it"):
        steps.violation_on(village, case, evidence=[picture])
    page = Visitor(village.inspector).open(case, f"enforcement/open/?complaint={complaint.pk}")
    page.save(practice="upkeep", description="Mud on the road.")
    violation = complaint.violations.get()
    letter = steps.notice(village, violation)

    clerk_at_home = village.user("Pat Party", "clerk")
    bring_in(village, case, clerk_at_home)
    for user in (village.owner, clerk_at_home):
        visitor = Visitor(user)
        pages = [visitor.open(case, rest) for rest in ("", "documents/", "enforcement/")]
        pages += [visitor.open(each) for each in (violation, letter, "/", "/office/enforcement/?closed")]
        assert [each.status for each in pages[:-1]] == [200] * 6  # The office's list is closed to the owner.
        seen = b" ".join(each.body for each in pages).decode().lower()
        assert [word for word in ("nora", "555-0199", "porch", complaint.number.lower()) if word in seen] == []
        for where in (complaint, picture, reverse("evidence_photo", args=[picture.pk])):
            assert visitor.open(where).status in (403, 404)


@pytest.mark.parametrize("dismissed_first", [True, False])
def test_a_complaint_is_linked_once_even_after_it_was_dismissed(village, dismissed_first):
    complaint, case, by = steps.complain(village), steps.bare_site(village), village.by(village.inspector)
    if dismissed_first:
        complaints.dismiss(complaint, reason="Farm work.", **by)
    complaints.link(complaint, case, **by)
    assert case.complaints.get().dismissal == ""
    with refused("already linked"):
        complaints.dismiss(complaint, reason="Farm work.", **by)


def with_a_case(village, user):
    case = village.file().case
    bring_in(village, case, user)
    return case


def test_staff_with_a_case_of_their_own_cannot_read_a_complaint_until_it_is_linked_to_another(village):
    with_a_case(village, village.inspector)
    picture = steps.photo(village)
    complaint = steps.complain(village, place="Next to 12 Elm", description="From my porch.", photos=[picture])
    inspector = Visitor(village.inspector)

    def learned():
        seen = " ".join(inspector.open(each).text for each in (complaint, "/", "/office/enforcement/"))
        return [word for word in ("Nora", "555-0199", "12 Elm", "porch") if word in seen]

    assert learned() == [] and inspector.open(reverse("evidence_photo", args=[picture.pk])).status == 404
    assert not Mail.objects.filter(to=village.inspector.email, subject__contains="complaint").exists()
    assert [inspector.open(complaint, each).status for each in ("link/", "open-case/", "dismiss/")] == [403] * 3
    with refused("a colleague deals with"):
        complaints.dismiss(complaint, reason="Nothing to see.", **village.by(village.inspector))

    complaints.link(complaint, steps.bare_site(village), **village.by(village.clerk))
    assert len(learned()) == 4


def test_where_all_staff_have_cases_they_see_the_place_but_not_who_reported_it(village):
    for user in (village.inspector, village.clerk, village.reviewer):
        with_a_case(village, user)
    page = Visitor(village.clerk).open(steps.complain(village, description="From my porch."))
    assert "Mill Road" in page and "Link it to a case" in page
    assert "Nora" not in page and "porch" not in page


def test_the_reporters_words_are_not_offered_as_the_sites_address(village):
    page = Visitor(village.clerk).open(steps.complain(village, place="Next to my house at 12 Elm"), "open-case/")
    assert "12 Elm" in page and not page.value("address")
    assert "Fill this in" in page.send(title="Grading").problems


def test_a_second_complaint_about_an_open_violation_is_added_to_it(village):
    case, by = steps.bare_site(village), village.by(village.clerk)
    violation, second = steps.violation_on(village, case), steps.complain(village)
    with pytest.raises(NeedsConfirmation, match=f"V-2027-0001 is already open at this site, on case {case.number}"):
        complaints.open_case(second, sites.Site("Grading", "9  mill road"), **by)
    complaints.link(second, case, **by)
    with pytest.raises(NeedsConfirmation, match="V-2027-0001 is already open here"):
        violations.open_violation(case, violations.Facts("no_permit", "Mud.", date(2027, 3, 1)), complaint=second, **by)

    clerk = Visitor(village.clerk)
    assert "Add it to the open violation" in clerk.open(second)
    clerk.open(second, "add/").save()

    assert second.number in clerk.open(violation) and case.violations.count() == 1
