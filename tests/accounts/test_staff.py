import pytest
from django.utils import timezone

from accounts.models import Role, StaffInvitation, User
from cases.models import Office
from office.accounts import staff
from office.settings import first_run
from reviews.services import housekeeping
from tests.cases.steps import at_once, refusals, refused, waiting_for
from tests.village import PASSWORD, fresh

NED = "ned@sampleton.example"


def invite(village, roles=("reviewer",), by=None):
    return staff.invite(name="Ned New", email=NED, roles=roles, **village.by(by or village.administrator))


def change(village, member, roles=(), active=True, by=None):
    staff.change(member, roles=roles, active=active, **village.by(by or village.administrator))


def set_up(token):
    return first_run.set_up(
        token,
        office_name="Sampleton",
        public_url="https://permits.example",
        name="Ada",
        email="Ada@Sampleton.example",
        password=PASSWORD,
    )


def test_an_invitation_adds_its_roles_once(village):
    token, ned = invite(village), village.user("Ned New", Role.CLERK)
    assert f"/join/{token}/" in waiting_for(NED).get().body
    staff.accept(token, actor=ned)
    assert fresh(ned).roles == ["clerk", "reviewer"]
    with refused("has been used"):
        staff.accept(token, actor=ned)


def test_a_staff_invitation_is_for_its_address_alone(village):
    token = invite(village)
    with refused(f"for {NED} alone"):
        staff.accept(token, actor=village.owner)
    assert not fresh(village.owner).roles and staff.open_invitation(token)


def test_only_an_administrator_invites_and_with_a_known_role(village):
    with refused("Only an administrator"):
        invite(village, by=village.clerk)
    for roles in ([], ["mayor"]):
        with refused("role", field="roles"):
            invite(village, roles)


def test_a_replaced_or_canceled_invitation_is_neither_usable_nor_mailed(village):
    old, new = invite(village), invite(village)
    assert not staff.open_invitation(old)
    staff.cancel_invitation(staff.open_invitation(new), actor=village.administrator)
    assert not staff.open_invitation(new)
    assert not waiting_for(NED)


def test_an_expired_invitation_is_refused(village):
    token = invite(village)
    StaffInvitation.objects.update(expires_at=timezone.now())
    with refused("has expired"):
        staff.accept(token, actor=village.owner)


def test_an_invitation_does_not_undo_a_deactivation(village):
    token, signed_in = invite(village), village.user("Ned New", Role.CLERK)
    change(village, fresh(signed_in), active=False)
    with refused("deactivated"):
        staff.accept(token, actor=signed_in)
    assert not fresh(signed_in).is_active


def test_a_former_administrator_loses_their_invitations_and_powers_at_once(village):
    other = village.user("Bob Boss", Role.ADMINISTRATOR)
    token, signed_in = invite(village, by=other), fresh(other)
    change(village, other)
    assert not staff.open_invitation(token)
    with refused("Only an administrator"):
        change(village, signed_in, ["administrator"], by=signed_in)


def test_the_last_administrator_stays(village):
    with refused("needs an active administrator"):
        change(village, village.administrator, ["clerk"])
    assert village.administrator.roles == fresh(village.administrator).roles == ["administrator"]


def test_two_administrators_cannot_remove_each_other_at_once(live_village):
    ada, bob = live_village.administrator, live_village.user("Bob Boss", Role.ADMINISTRATOR)
    results = at_once(lambda: change(live_village, ada, by=bob), lambda: change(live_village, bob, by=ada))
    assert len(refusals(results)) == User.objects.holding(Role.ADMINISTRATOR).count() == 1


def test_changing_roles_keeps_a_password_changed_meanwhile(village):
    User.objects.filter(pk=village.clerk.pk).update(password="newer")
    change(village, village.clerk, ["inspector"])
    assert (fresh(village.clerk).password, fresh(village.clerk).roles) == ("newer", ["inspector"])


def test_a_reviewer_who_leaves_hands_back_their_applications(village):
    application = village.file()
    housekeeping.assign(application, to=village.reviewer, **village.by(village.clerk))
    change(village, village.reviewer, ["reviewer"], active=False)
    assert fresh(application).assignee is None


@pytest.mark.django_db
def test_the_newest_set_up_link_makes_one_person_with_every_role():
    old, token = first_run.new_setup_token(), first_run.new_setup_token()
    assert (first_run.is_setup_token(old), first_run.is_setup_token(token)) == (False, True)

    user = set_up(token)

    assert (user.email, user.roles) == ("ada@sampleton.example", ["clerk", "reviewer", "inspector", "administrator"])
    assert user.check_password(PASSWORD)
    assert (Office.load().name, Office.load().mail_tested) == ("Sampleton", False)
    assert first_run.new_setup_token() is None
    for spent in (token, ""):
        with refused("has been used"):
            set_up(spent)


@pytest.mark.django_db
def test_whoever_signed_up_first_with_the_administrators_address_loses_the_account():
    squatter = User(email="ADA@sampleton.example", name="Not Ada")
    squatter.set_password("another password")
    squatter.save()
    assert set_up(first_run.new_setup_token()) == squatter
    assert not fresh(squatter).check_password("another password")


@pytest.mark.django_db
def test_a_set_up_link_ends_once_the_office_has_an_administrator():
    token = first_run.new_setup_token()
    User.objects.create(email="ada@sampleton.example", is_administrator=True)
    first_run.new_setup_token()
    assert not first_run.is_setup_token(token)
