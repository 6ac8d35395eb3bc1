"""From approval to termination."""

from datetime import date

from permits.models import ReleaseFinding
from permits.services.permit import issuance
from tests.permits import steps
from tests.reviews.support import march
from tests.shared.visitor import Visitor, pdf
from tests.village import fresh


def test_the_assurance_is_received_and_the_permit_issued(village, clerk, owner):
    permit = steps.approved(village)
    assert clerk.open(permit, "issue/").send().problems
    page = clerk.open(permit, "assurance/").send(form="letter_of_credit", documents_files=pdf("credit.pdf"))
    assert page.problems and page.value("cents") == "5,000.00"
    page.send_letter(issuer="Sample Bank", reference="LC-1", expires_on="6/1/2028")
    clerk.open(permit, "issue/").send_letter()
    assert (fresh(permit).state, fresh(permit).held_cents) == ("active", 500000)
    assert "credit.pdf" in owner.open(permit.case, "documents/")


def test_plans_are_no_longer_stamped_approved_once_the_permit_is_void(village, owner):
    application = village.file()
    permit = village.approve_permit(application)
    sets = {application: "approved-plans.zip", permit: "plans.zip"}
    assert all("Download the stamped set" in owner.open(page) for page in sets)

    issuance.void(permit, "A neighbor's appeal succeeded.", **village.by(village.reviewer))

    for page, download in sets.items():
        assert "Download the stamped set" not in owner.open(page) and owner.open(page, download).status == 404


def test_a_permit_that_came_of_silence_gets_its_terms(village, reviewer):
    permit = steps.deemed(village, village.file())
    reviewer.open(permit, "terms/").send_letter(expires_on="10/1/2027", conditions="Sweep the road.")
    assert (fresh(permit).expires_on, fresh(permit).special_conditions) == (date(2027, 10, 1), ["Sweep the road."])


def test_terms_are_changed_before_issue_starting_from_those_set(village, reviewer):
    permit = steps.approved(village)
    reviewer.open(permit, "terms/").save(assurance_cents="4,000")
    assert (fresh(permit).assurance_cents, fresh(permit).expires_on) == (400000, date(2027, 12, 31))


def test_close_out_from_the_holders_evidence_to_the_termination_letter(village, owner, reviewer, clerk):
    permit, inspector = steps.secured(village), Visitor(village.inspector)
    send = owner.open(permit, "close-out/as_built/send/")
    assert "Attach a file" in send.send().problems and "on" not in send.form.values
    send.save(documents_files=pdf("as-built.pdf"))
    finding = reviewer.open(permit, "close-out/as_built/finding/")
    assert "give the reason" in finding.send(status="not_met").problems
    finding.send_letter(status="not_met", note="It is not stamped.")
    assert "It is not stamped." in owner.open(permit, "close-out/")
    finding.save(status="met")
    for key in ("verification", "agreement"):
        reviewer.open(permit, f"close-out/{key}/finding/").save(status="not_applicable", note="No pond.")
    owner.open(permit, "close-out/final_inspection/send/").save()
    terminate = clerk.open(permit, "terminate/")
    assert "cannot be terminated yet" in terminate.send(in_full_compliance=True).problems
    inspector.open(permit, "close-out/final_inspection/finding/").save(
        status="met", cover_percent="85", note="Grass is up."
    )
    assert "Check this box" in terminate.send().problems
    terminate.send_letter(in_full_compliance=True)
    assert (fresh(permit).state, fresh(permit).held_cents) == ("terminated", 0)
    assert owner.open(permit, "close-out/unknown/send/").status == 404


def test_staff_record_the_holders_evidence_with_the_day_it_came(village, clerk):
    permit = steps.secured(village)
    village.go_to(march(10))
    page = clerk.open(permit, "close-out/as_built/send/").send(on="3/11/2027", documents_files=pdf())
    assert "in the future" in page.problems
    page.save(on="3/8/2027")
    clerk.open(permit, "close-out/final_inspection/send/").save(on="3/9/2027")
    assert [each.happened_on for each in ReleaseFinding.objects.order_by("pk")] == [march(8), march(9)]
