from datetime import date

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from accounts import rate_limits
from accounts.models import Tally
from accounts.refusals import NotAllowed
from cases import files, quotas
from cases.letters.layout import Recipient
from cases.models import Case, Document, Invitation, Mail, Party
from cases.models.letters import ON_PAPER
from cases.services.accounts import invitations
from office.accounts import applicants
from ordinance.review import Kind
from reviews.services import drafts
from tests.reviews.support import refused
from tests.shared.visitor import Visitor, pdf
from tests.village import fresh


def start(village, user, role=Party.Role.OWNER):
    return drafts.start(Kind.PERMIT, role=role, **village.by(user))


def test_a_new_account_may_hold_800_mb_unsent_and_one_with_a_filed_case_more(village):
    village.draft()
    Document.objects.filter(pk=village.upload().pk).update(size=800 * quotas.MB)
    with refused("may hold 800 MB"):
        village.upload()
    village.go_to(date(2027, 4, 1))
    Document.objects.filter(pk=village.file().filed.documents.first().pk).update(size=5000 * quotas.MB)
    Document.objects.filter(pk=village.upload().pk).update(size=2990 * quotas.MB)
    Document.objects.filter(pk=village.upload().pk).update(size=10 * quotas.MB)
    with refused("may hold 3,000 MB"):
        village.upload()


def test_a_days_uploads_are_counted_sent_or_not_but_not_those_that_the_store_failed(village, monkeypatch):
    def upload(megabytes, by=village.owner):
        stored = files.store(ContentFile(bytes(megabytes * quotas.MB)), name="a", by=by, now=village.now)
        stored.delete()

    monkeypatch.setattr(quotas, "NEW", quotas.Quota(megabytes=5, invitations=1, new_cases=1))
    with monkeypatch.context() as down, refused("could not be stored"):
        down.setattr(default_storage, "exists", lambda path: open("/no/such/store"))  # noqa: SIM115
        upload(4)
    upload(4)
    with refused("the limit is 5 MB"):
        upload(2)
    upload(1)
    upload(6, by=village.clerk)


def test_new_accounts_on_one_network_share_a_limit(village):
    first, second = Visitor(village.owner), Visitor(village.user("Sam Stranger"))
    for each in (first, second):
        each.open("/apply/")
    rate_limits.spend((rate_limits.MEGABYTES_FROM_NEW_ACCOUNTS, "127.0.0.1"), amount=1999)
    rate_limits.spend((rate_limits.CASES_FROM_NEW_ACCOUNTS, "127.0.0.1"), amount=29)
    assert [each.in_background("/uploads/", {"file": pdf()}).status_code for each in (first, second)] == [200, 429]
    assert [each.open("/apply/").send(role="owner").status for each in (first, second)] == [200, 429]
    assert Case.objects.count() == 1


def test_a_new_account_sends_ten_invitations_a_day(village):
    draft = start(village, helper := village.user("Sam Stranger"), Party.Role.ENGINEER)
    for number in range(10):
        drafts.ask_owner_to_sign(draft, email=f"{number}@home.example", **village.by(helper))
    with refused("the limit is 10"):
        drafts.ask_owner_to_sign(draft, email="more@home.example", **village.by(helper))
    assert Invitation.objects.get(used=False).sent_to == draft.case.owner.email == "9@home.example"
    Tally.objects.all().delete()
    drafts.ask_owner_to_sign(draft, email="more@home.example", **village.by(helper))


def test_a_new_account_takes_ten_case_numbers_a_day_and_a_refusal_takes_none(village):
    for _ in range(10):
        start(village, village.owner)
    with refused("started 10 applications today"):
        start(village, village.owner)
    village.go_to(date(2027, 3, 2))
    assert start(village, village.owner).case.number == "SW-2027-0011"


def test_a_deactivated_applicant_is_shut_out_and_their_letter_goes_on_paper(village):
    village.mail_waits = True
    case, owner, by = village.file().case, Visitor(village.owner), village.by(village.administrator)
    Party.objects.filter(case=case).update(consents_to_email=False)
    installer = case.parties.get(role="contractor")
    Party.objects.filter(pk=installer.pk).update(email="installer@firm.example")
    token = invitations.invite(installer, **village.by(village.owner))
    with pytest.raises(NotAllowed):
        applicants.deactivate(village.owner, reason="Spam.", **village.by(village.clerk))
    with refused("is on the staff"):
        applicants.deactivate(village.clerk, reason="Spam.", **by)

    applicants.deactivate(fresh(village.owner), reason="Spam.", **by)

    assert not invitations.open_invitation(token) and not Recipient.of_party(case.owner).email
    assert not Mail.objects.filter(state="queued", to__in=[village.owner.email, "installer@firm.example"]).exists()
    assert case.letters.get().addressed.state in ON_PAPER
    assert case.events.get(detail="Spam.").audience == "staff"
    applicants.reactivate(fresh(village.owner), reason="A mistake.", **by)
    assert owner.open(case).path == "/accounts/login/"
    assert Visitor(fresh(village.owner)).open(case).path == case.get_absolute_url()
