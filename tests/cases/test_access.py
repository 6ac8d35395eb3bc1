import pytest
from django.contrib.auth.models import AnonymousUser

from accounts.models import Role, User
from cases import access
from cases.letters.printing import pdf_of
from reviews.services import decisions
from tests.cases.steps import join, name_engineer
from tests.village import fresh


@pytest.mark.parametrize(
    ("rule", "allowed"),
    [
        (access.STAFF, "Carl Rita Ivan Ada"),
        (access.CLERK, "Carl"),
        (access.REVIEWER, "Rita"),
        (access.ADMINISTRATOR, "Ada"),
        (access.DESK, "Carl Rita"),
        (access.FIELD, "Carl Rita Ivan"),
        (access.APPLICANT, "Olive Edna"),
        (access.APPLICANT_OR_DESK, "Olive Edna Carl Rita"),
        (access.OWNER_OR_DESK, "Olive Carl Rita"),
        (access.ANYONE_ON_CASE, "Olive Edna Carl Rita Ivan Ada"),
    ],
)
def test_each_rule_admits_only_its_people_and_only_while_they_are_active(village, rule, allowed):
    case = village.file().case
    join(village, case, village.user("Edna Engineer"))
    village.user("Sam Stranger")

    def admitted():
        return {user.name.split()[0] for user in User.objects.all() if rule.allows(user, case)}

    assert admitted() == set(allowed.split())
    User.objects.update(is_active=False)
    assert admitted() == set()


def test_staff_who_are_a_party_are_only_applicants_on_that_case(village):
    own, other = village.file(by=village.reviewer).case, village.file().case
    assert not access.REVIEWER.allows(village.reviewer, own)
    assert access.APPLICANT.allows(village.reviewer, own)
    assert "staff" not in access.audiences(village.reviewer, own)
    assert not access.staff_on(own, Role.REVIEWER)
    assert access.REVIEWER.allows(village.reviewer, other)


def test_asking_for_no_role_finds_nobody(village):
    assert not User.objects.holding()


def test_a_matching_email_address_gives_no_access(village):
    case, edna = village.file().case, village.user("Edna Engineer")
    name_engineer(village, case, edna.email)
    assert access.audiences(edna, case) == []


def test_the_office_sees_neither_a_draft_nor_its_documents(village):
    case = village.draft().case
    document = case.documents.first()
    assert access.can_open_document(village.owner, document)
    assert not access.can_open_document(village.clerk, document)
    assert not access.STAFF.allows(village.clerk, case)


def test_an_unfiled_upload_is_its_senders_alone(village):
    upload = village.upload()
    assert access.can_open_document(village.owner, upload)
    assert not access.can_open_document(village.administrator, upload)
    village.owner.is_active = False
    assert not access.can_open_document(village.owner, upload)


def test_a_letters_pdf_cannot_be_opened_as_a_document_by_a_visitor(village):
    assert not access.can_open_document(AnonymousUser(), pdf_of(village.file().case.letters.get()))


def test_a_decision_that_was_taken_back_unsent_is_seen_only_by_staff(village):
    village.configure(mail_tested=False)
    application = village.file()
    letter = decisions.disapprove(application, reasons=["No fence."], **village.by(village.reviewer))
    assert access.can_open_letter(village.owner, letter)
    decisions.take_back(application, letter, **village.by(village.reviewer))
    letter = fresh(letter)
    assert access.can_open_letter(village.clerk, letter)
    assert not access.can_open_letter(village.owner, letter)
