"""Inviting staff, and changing or ending their roles."""

from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from accounts.models import Role, User
from cases.access import ADMINISTRATOR
from cases.models import Office
from office.accounts import staff
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.merging import edits
from portal.shared.invitations import hand_over_link
from portal.shared.rules import by, staff_view, user_of

_DUTIES = {
    Role.CLERK: "Enters paper filings, takes payments, prints letters and closes permits.",
    Role.REVIEWER: "Reviews plans and decides applications.",
    Role.INSPECTOR: "Inspects sites and ponds, and opens violations.",
    Role.ADMINISTRATOR: "Keeps the settings and staff, and is warned of close deadlines.",
}


class RolesForm(Form):
    roles = fields.any_of("Roles", [(role.value, f"{role.label}. {duty}") for role, duty in _DUTIES.items()])


class InvitationForm(RolesForm):
    name = fields.Text("Name")
    email = fields.email()
    field_order = ["name", "email", "roles"]


class MemberForm(RolesForm):
    active = fields.check("Active", "Someone who is not active cannot sign in. Their name stays on what they did.")


def _members() -> QuerySet[User]:
    return User.objects.filter(Q(*((f"is_{role}", True) for role in Role), _connector=Q.OR)).order_by(
        "-is_active", "name"
    )


@staff_view(ADMINISTRATOR)
def members(request: HttpRequest) -> HttpResponse:
    return render(request, "settings/staff.html", {"members": _members(), "invitations": staff.open_invitations()})


@staff_view(ADMINISTRATOR)
def invite(request: HttpRequest) -> HttpResponse:
    def send(data: dict[str, Any]) -> None:
        hand_over_link(request, data["email"], reverse("join_staff", args=[staff.invite(**data, **by(request))]))

    intro = ""
    if Office.load().is_local_only:
        intro = "Until the office has a public web address, the link opens only on the computer that runs Stormdesk."
    page = Page("Invite a member of staff", "Send the invitation", reverse("settings_staff"), intro)
    return act(request, page, InvitationForm(request), send)


@staff_view(ADMINISTRATOR)
def cancel_invitation(request: HttpRequest, pk: int) -> HttpResponse:
    invitation = get_object_or_404(staff.open_invitations(), pk=pk)
    page = Page(
        f"Cancel the invitation to {invitation.name}?",
        "Cancel the invitation",
        reverse("settings_staff"),
        done="Canceled.",
    )
    return act(
        request, page, Confirm(request), lambda data: staff.cancel_invitation(invitation, actor=user_of(request))
    )


@edits
@staff_view(ADMINISTRATOR)
def change(request: HttpRequest, pk: int) -> HttpResponse:
    member = get_object_or_404(_members(), pk=pk)
    form = MemberForm(request, initial={"roles": member.roles, "active": member.is_active})
    page = Page(member.name, "Save", reverse("settings_staff"), member.email, "Saved.")

    def save(data: dict[str, Any]) -> str:
        staff.change(member, **data, **by(request))
        stepped_down = member == request.user and not member.holds(Role.ADMINISTRATOR)
        return reverse("home") if stepped_down else page.back

    return act(request, page, form, save)
