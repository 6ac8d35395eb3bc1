import re
from datetime import date, timedelta

import pytest
from django.utils import timezone

from cases import access
from cases.models import Invitation, Mail, Party
from cases.services import parties, sites
from cases.services.accounts import invitations
from cases.services.fees import account
from office.letters.deliveries import tray
from tests.cases.steps import at_once, charge, join, name_engineer, refusals, refused, text_of, waiting_for
from tests.village import CONTRACTOR, fresh


@pytest.fixture
def case(village):
    return village.file().case


@pytest.fixture
def edna(village):
    return village.user("Edna Engineer")


def invoice(village, case):
    charge(village, case, 100)
    return account.send_invoice(case, **village.by(village.clerk))


def code_in(letter):
    return re.search(r"Your code: (\S+)", text_of(letter))[1]


def test_an_invitation_is_mailed_and_works_once(village, case, edna):
    token = invitations.invite(name_engineer(village, case), **village.by(village.owner))
    assert f"https://permits.example/invitations/{token}/" in waiting_for(edna.email).get().body

    invitations.accept(token, **village.by(edna))

    assert access.is_party(edna, case)
    with refused("has been used"):
        invitations.accept(token, **village.by(village.user("Sam Stranger")))


def test_of_two_people_using_one_link_at_once_one_gets_in(live_village):
    village = live_village
    token = invitations.invite(name_engineer(village, village.file().case), **village.by(village.owner))
    users = [village.user("Edna Engineer"), village.user("Sam Stranger")]
    results = at_once(*(lambda user=user: invitations.accept(token, **village.by(user)) for user in users))
    assert len(refusals(results)) == 1


def test_an_expired_invitation_is_refused(village, case, edna):
    token = invitations.invite(name_engineer(village, case), **village.by(village.owner))
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    with refused("has expired"):
        invitations.accept(token, **village.by(edna))


def test_a_deactivated_account_cannot_use_up_an_invitation(village, case, edna):
    token = invitations.invite(name_engineer(village, case), **village.by(village.owner))
    edna.is_active = False
    with refused("link or code"):
        invitations.accept(token, **village.by(edna))
    assert invitations.open_invitation(token)


def test_a_new_invitation_ends_the_one_before_and_its_unsent_mail(village, case, edna):
    party = name_engineer(village, case)
    old, new = (invitations.invite(party, **village.by(village.owner)) for _ in range(2))
    assert not invitations.open_invitation(old)
    assert new in waiting_for(edna.email).get().body
    assert not Mail.objects.filter(body__contains=old)


def test_correcting_a_mistyped_address_ends_the_link_sent_to_it(village, case):
    party = name_engineer(village, case, "wrong@sampleton.example")
    token = invitations.invite(party, **village.by(village.owner))
    parties.update(party, details={"email": "right@sampleton.example"}, **village.by(village.owner))
    assert not invitations.open_invitation(token)
    assert not waiting_for("wrong@sampleton.example")


def test_a_link_ends_when_a_later_filing_changes_the_address(village):
    case = village.file(contractor={**CONTRACTOR, "email": "wrong@sampleton.example"}).case
    token = invitations.invite(case.parties.get(role="contractor"), **village.by(village.owner))
    village.submit(village.draft(case=case, contractor={**CONTRACTOR, "email": "right@sampleton.example"}))
    assert not invitations.open_invitation(token)


def test_a_representative_cannot_add_invite_or_remove_others(village, case, edna):
    join(village, case, edna)
    contractor = case.parties.get(role="contractor")
    with refused("Only the landowner"):
        parties.add(case, role=Party.Role.REPRESENTATIVE, details={"name": "Friend"}, **village.by(edna))
    for action in (invitations.invite, parties.remove):
        with refused("Only the landowner"):
            action(contractor, **village.by(edna))


def test_a_preparer_may_invite_the_landowner_but_not_take_their_place(village, edna):
    case = village.draft(by=edna, role=Party.Role.ENGINEER).case
    case.parties.filter(role="owner").update(email=village.owner.email)
    owner = case.owner
    token = invitations.invite(owner, **village.by(edna))
    with refused("meant for the landowner"):
        invitations.accept(token, **village.by(edna))
    assert invitations.accept(token, **village.by(village.owner)) == owner


def test_the_landowner_cannot_be_removed_doubled_or_renamed_online(village, case):
    by_owner = village.by(village.owner)
    with refused("cannot be removed"):
        parties.remove(case.owner, **by_owner)
    with refused("one landowner"):
        parties.add(case, role=Party.Role.OWNER, details={"name": "Other"}, **by_owner)
    with refused("Only the office", field="name"):
        parties.update(case.owner, details={"name": "Other"}, **by_owner)


def test_a_change_of_details_keeps_the_old_ones_on_the_timeline(village, case):
    parties.update(case.owner, details={"phone": "262-555-0199"}, **village.by(village.owner))
    assert case.owner.phone == "262-555-0199"
    assert case.events.last().detail == "Phone was: 262-555-0101"


def test_removal_ends_access_and_queued_mail_at_once(village, case, edna):
    party, village.mail_waits = join(village, case, edna), True
    letter, document = invoice(village, case), case.documents.first()
    assert waiting_for(edna.email) and access.can_open_document(edna, document)

    parties.remove(party, **village.by(village.owner))

    assert not access.can_open_document(edna, document)
    assert not access.can_open_letter(edna, letter)
    assert not waiting_for(edna.email)
    assert letter.deliveries.get(party=party).state == "canceled"
    assert [delivery.name for delivery in invoice(village, case).deliveries.all()] == ["Olive Owner"]


def test_removal_ends_every_role_on_that_case_and_none_on_another(village, case, edna):
    party, other = join(village, case, edna), village.file().case
    case.parties.create(role="inspector", name=edna.name, user=edna, started_on=date(2027, 3, 1))
    join(village, other, edna)
    village.mail_waits = True
    invoice(village, other)

    parties.remove(party, **village.by(village.owner))

    assert not access.is_party(edna, case)
    assert case.events.last().summary == "Edna Engineer removed as project engineer and site inspector"
    assert access.is_party(edna, other) and waiting_for(edna.email)


def test_removal_ends_an_invitation_not_yet_used(village, case):
    party = name_engineer(village, case)
    token = invitations.invite(party, **village.by(village.owner))
    parties.remove(party, **village.by(village.owner))
    assert not invitations.open_invitation(token)
    assert not waiting_for(party.email)


def test_a_role_cannot_end_before_it_began(village, case):
    with refused("before March 1, 2027"):
        parties.remove(name_engineer(village, case), on=date(2027, 2, 1), **village.by(village.clerk))


def test_a_replacement_takes_the_place_of_someone_on_the_same_case(village, case, edna):
    party, new = join(village, case, edna), {"role": Party.Role.ENGINEER, "details": {"name": "Ned New"}}
    with refused("not on this case"):
        parties.add(village.file().case, replaces=party, **new, **village.by(village.owner))
    parties.add(case, replaces=party, **new, **village.by(village.owner))
    assert case.parties.get(role="engineer", ended_on=None).name == "Ned New"
    assert not access.is_party(edna, case)


def test_a_printed_code_claims_a_paper_case_however_it_is_typed(village):
    case = village.file_on_paper().case
    letter = case.letters.get(kind="claim_code")
    parties.update(case.owner, details={"email": "new@sampleton.example"}, **village.by(village.clerk))

    invitations.accept(code_in(letter).lower().replace("-", " "), **village.by(village.owner))

    assert invoice(village, case).deliveries.get().how == "online"


def test_a_representative_never_sees_the_landowners_code(village, edna):
    case = village.file_on_paper().case
    join(village, case, edna)
    letter = invitations.print_claim_code(case, **village.by(village.clerk))
    assert not access.can_open_letter(edna, fresh(letter))
    assert not Mail.objects.filter(body__contains=code_in(letter))


def test_a_new_code_takes_the_dead_one_out_of_the_print_tray(village):
    case = village.file_on_paper().case
    old = case.letters.get(kind="claim_code")
    new = invitations.print_claim_code(case, **village.by(village.clerk))
    assert not invitations.open_invitation(code_in(old))
    assert tray(village.clerk).get(letter__kind="claim_code").letter == new


def test_a_split_parcel_gives_way_to_its_lots(village, case):
    lots = ["MRTT 0336.012", "MRTT 0336.013"]
    sites.split_parcel(case, tax_key="MRTT 0336.011", into=lots, **village.by(village.clerk))
    assert case.tax_keys == lots
    assert case.parcels.get(removed_on=date(2027, 3, 1)).parcel.pieces.count() == 2
