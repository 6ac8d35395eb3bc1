"""From a new draft to a signed application."""

import re
from datetime import date, time

import pytest

from cases.models import Case, Mail, Party
from ordinance.review import Kind
from reviews.models import Application
from reviews.services import drafts
from tests.ordinance.projects import ON_THE_CLOCK
from tests.reviews.support import bring_in, change, disapprove, letter_of, mail_to, march, printed
from tests.shared.visitor import Visitor, pdf
from tests.village import OWNER, PASSWORD, fresh

TYPED = {
    "title": "Pole barn",
    "tax_keys": "MRTT 0336.011",
    "owner_type": "individual",
    "owner_address": OWNER["address"],
    "owner_phone": OWNER["phone"],
    "description": "Build a pole barn.",
    "activity": "general",
    "land_division": "none",
    "disturbed_sq_ft": "12,000",
    "start_on": "3/4/2027",
    "finish_on": "Sept. 1, 2027",
    "sequence": "Fence, pad, barn.",
    "controls": "Silt fence.",
    "stabilization": "Seed and straw.",
    "installer": "owner",
    "plat_version": "Revision 2",
    "agency": "Sample County",
    "agency_contact": "Pat Agent",
    "provisions": "Infiltration",
    "criteria": ["site_conditions"],
    "justification": "Clay.",
    "exempt_sq_ft": "40 x 80",
}


def work_through(page, **changed):
    """Answers each step in turn, up to the page for signing."""
    typed = {**TYPED, **changed}
    while "/steps/" in page.path:
        files = {name: pdf(f"{name}.pdf") for name in page.form.values if name.endswith("_files")}
        page = page.save(**files, **{name: value for name, value in typed.items() if name in page.form.values})
    assert page.path.endswith("/check/"), page
    return page


def start(visitor, kind=Kind.PERMIT, role="owner"):
    return visitor.open(visitor.open("/apply/").save(kind=kind.value, role=role).path, "steps/site/")


@pytest.mark.parametrize("kind", ON_THE_CLOCK)
def test_each_kind_is_filed_through_its_steps(village, owner, reviewer, kind):
    check = work_through(start(owner, kind))
    assert "full name" in check.send().problems
    done = check.save(signer="Olive Owner")
    application = Application.objects.get()
    assert (application.kind, application.state, application.filed.answers.disturbed_sq_ft) == (
        kind,
        "in_review",
        12000,
    )
    assert application.case.number in done and application.case.number in reviewer.open("/")
    assert reviewer.open(application).status == 200


def test_a_trench_over_twelve_tax_keys_needs_no_address_and_its_permit_lists_them_all(village, owner):
    keys = [f"MRTT 0336.{number:03}" for number in range(1, 13)]
    work_through(start(owner), tax_keys=", ".join(keys), linear_ft="2,400 ft").save(signer="Olive Owner")
    application = Application.objects.get()
    assert (application.filed.answers.start_on, application.filed.answers.linear_ft) == (march(4), 2400)
    permit = village.approve_permit(application)
    words = printed(letter_of(application, "permit"))
    assert all(key in words for key in keys) and permit.state == "active"


def test_a_bad_answer_is_kept_as_typed_and_holds_up_only_its_step(village, owner):
    draft = village.draft()
    page = owner.open(draft, "steps/quantities/").send(disturbed_sq_ft="abc", fill_cu_yd=" 1.5 ")
    assert "“abc” is not a number" in page.problems
    later = Visitor(village.owner).open(page.path)
    assert (later.value("disturbed_sq_ft"), later.problems) == ("abc", "")
    assert owner.open(draft, "check/").path == draft.get_absolute_url()
    check = later.save(disturbed_sq_ft="4000")
    assert check.path.endswith("/check/") and "1.5 cubic yards" in check


def test_answers_that_contradict_each_other_are_refused(village, owner):
    draft = village.draft()
    for step, typed, problem in [
        ("site", {"tax_keys": ""}, "Enter a tax key"),
        ("owner", {"owner_email": "olive@"}, "valid email"),
        ("schedule", {"finish_on": "5/1/2027"}, "before work starts"),
        ("quantities", {"linear_ft": "10", "open_cut_ft": "20"}, "more than the whole length"),
        ("contacts", {"installer": "other", "contractor_phone": ""}, "Fill this in"),
    ]:
        assert problem in owner.open(draft, f"steps/{step}/").send(**typed).problems


def test_autosave_and_finish_later_keep_half_a_page(village, owner):
    site = start(owner)
    assert site.autosave(title="Pole b").json() == {"saved": True}
    assert owner.open(site.path).value("title") == "Pole b"
    assert "Saved" in site.save("later", title="Pole barn")
    assert "Pole barn" in owner.open("/my-cases/")


def test_a_step_that_no_longer_applies_says_so_and_keeps_what_was_typed(village, owner):
    draft = village.draft()
    page = owner.open(draft, "steps/narrative/")
    change(village, draft, disturbed_sq_ft=87120)
    assert page.autosave(controls="Straw wattles.").json() == {"saved": True}
    assert "no longer needed" in page.save(controls="Straw wattles and a berm.")
    change(village, draft, disturbed_sq_ft=3200)
    assert owner.open(page.path).value("controls") == "Straw wattles and a berm."


def test_two_people_attaching_files_at_once_keep_each_others(village, owner):
    draft, edna = village.draft(), village.user("Edna Engineer")
    bring_in(village, draft.case, edna)
    mine = owner.open(draft, "steps/documents/")
    Visitor(edna).open(mine.path).save(documents_other_files=pdf("survey.pdf"))
    check = mine.save(documents_other_files=pdf("deed.pdf"))
    assert "survey.pdf" in check and "deed.pdf" in check
    assert "survey.pdf" not in owner.open(mine.path).save(documents_other=[])


def test_a_discarded_draft_takes_no_more_and_leaves_my_cases(village, owner):
    draft = village.draft()
    page = owner.open(draft, "steps/work/")
    assert "Pole barn" not in owner.open(draft, "withdraw/").save()
    assert page.autosave(description="More").status_code == 409
    refused = page.send(description="More")
    assert refused.problems and refused.value("description") == "More"


def test_submitting_five_times_and_again_after_going_back_files_once(village, owner):
    check = work_through(start(owner))
    for signer in ["Olive Owner"] * 5 + ["O. Owner"]:
        assert check.save(signer=signer).path.endswith("/submitted/")
    application = Application.objects.get()
    assert (Case.objects.count(), application.submissions.count(), application.periods.count()) == (1, 1, 1)
    assert len(mail_to(village.owner)) == 1 and len(application.filed.answers.document_ids) == 2


def test_the_confirmation_page_is_not_shown_once_it_is_out_of_date(village, owner):
    decided, followed = village.file(), village.file()
    disapprove(village, decided)
    later = village.file(Kind.CERTIFICATION, case=followed.case)

    for stale in (decided, followed):
        assert owner.open(stale, "submitted/").path == stale.get_absolute_url()
    assert f"{later.case.letters.latest('pk').get_absolute_url()}pdf/" in owner.open(later, "submitted/").links


def test_nobody_signs_answers_that_they_have_not_seen(village, owner):
    draft = village.draft()
    check = owner.open(draft, "check/")
    change(village, draft, description="Dig a pond as well.")
    again = check.send(signer="Olive Owner")
    assert "answers changed" in again.problems and "Dig a pond as well." in again
    again.save()


def test_no_clock_runs_on_a_draft_and_the_first_receipt_stays(village, owner, reviewer):
    village.go_to(date(2027, 2, 1))
    draft = village.draft()
    assert "Pole barn" not in reviewer.open("/").text + reviewer.open("/office/cases/").text
    village.go_to(march(1))
    owner.open(draft, "check/").save(signer="Olive Owner")
    village.go_to(march(3))
    reviewer.open(draft, "assign/").save()
    reviewer.open(draft, "ask/").send_letter(items="Show the stockpile.")
    assert re.search(r"Mar(ch|\.)? 1, 2027", reviewer.open(draft).text)
    assert ["March 1, 2027" in mail.body for mail in mail_to(village.owner)] == [True, True]
    assert "March 1, 2027" in printed(letter_of(draft, "request"))


def test_filing_at_half_past_eleven_central_is_that_day_everywhere(village, owner, reviewer):
    village.go_to(march(1), time(23, 30))
    draft = village.draft()
    done = owner.open(draft, "check/").save(signer="Olive Owner")
    letter = letter_of(draft, "receipt")
    pages = [done, reviewer.open("/"), reviewer.open(draft), owner.open(draft.case), owner.open(letter)]
    for words in (*(page.text for page in pages), mail_to(village.owner)[0].body, printed(letter)):
        assert re.search(r"Mar(ch|\.)? 15\b", words) and not re.search(r"Mar(ch|\.)? (2|16), 2027", words)


def test_an_engineer_prepares_it_and_the_landowner_signs_by_link(village, visitor):
    engineer = Visitor(village.user("Edna Engineer"))
    check = work_through(start(engineer, role="engineer"), owner_name="Lana Landowner")
    draft = Application.objects.get()
    assert "The landowner must sign" in check
    page = engineer.open(draft, "ask-owner/")
    assert page.send(email="lana@").problems
    page.save(email="lana@example.org")
    link = re.search(r"/invitations/\S+/", Mail.objects.get(to="lana@example.org").body)[0]
    assert "meant for the landowner" in engineer.open(link).send().problems
    sign_up = visitor.open(next(each for each in visitor.open(link).links if "signup/?next" in each))
    accept = sign_up.save(name="Lana Landowner", email="lana@example.org", password1=PASSWORD)
    assert accept.save().path == accept.save().path == check.path  # A double click.
    signing = visitor.open(check.path)
    assert "Edna Engineer" in signing
    signing.save(signer="Lana Landowner")
    assert (fresh(draft).state, fresh(draft).filed.signer) == ("in_review", "Lana Landowner")
    assert Visitor().open(link).status == 404


def test_an_engineer_uploads_the_form_that_the_landowner_signed(village):
    user = village.user("Edna Engineer")
    draft, engineer = village.draft(by=user, role=Party.Role.ENGINEER), Visitor(user)
    assert engineer.open(draft, "form.pdf").body.startswith(b"%PDF-")
    page = engineer.open(draft, "signed-form/")
    assert "Attach a file" in page.send(signed_on="3/1/2027").problems
    page = page.send(
        forms_files=pdf("signed.pdf"), code=drafts.form_code(drafts.working_copy(draft, user)), signed_on="3/2/2027"
    )
    assert "in the future" in page.problems
    page.save(signed_on="2/26/2027")
    filed = fresh(draft).filed
    assert (filed.signer, filed.signed_on, filed.received_on) == ("Olive Owner", date(2027, 2, 26), march(1))
    assert "signed.pdf" in Visitor(village.clerk).open(draft.case, "documents/")


def test_a_second_application_and_a_refiling_start_from_the_first(village, owner, reviewer):
    first = village.file()
    assert "disapproved" in owner.open(first, "refile/").send().problems
    reviewer.open(first, "disapprove/").send_letter(reasons="The fence is uphill.")
    assert "Revise and file again" in owner.open(first)
    owner.open(owner.open(first, "refile/").save().path, "check/").save(signer="Olive Owner")
    second = first.case.applications.get(state="in_review")
    assert second.revises == first and f"{first.get_absolute_url()}comments/" in reviewer.open(second).links
    assert "Revise and file again" not in owner.open(first)
    assert "already been revised" in owner.open(first, "refile/").send().problems
    plat = owner.open(first.case, "apply/").save(kind="certification")
    assert owner.open(plat.path, "steps/site/").value("tax_keys") == "MRTT 0336.011"


def test_the_applicant_notes_sheet_numbers_for_the_reviewer(village, owner, reviewer):
    application = village.file()
    page = owner.open(application, "checklist/")
    name = next(name for name in page.form.values if name.startswith("sheet_"))
    assert "Shorten" in page.send(**{name: "C" * 61}).problems
    page.save(**{name: "C-101"})
    assert "C-101" in reviewer.open(application, "marks/")
