"""Slips, corrections, and pages left open. A new kind of correction is played without being named here."""

from datetime import timedelta

import pytest
from django import forms
from django.test import RequestFactory
from django.urls import reverse

from accounts.models import Role
from accounts.refusals import Refused
from cases.models import AccountEntry, Party
from cases.services import parties
from cases.services.accounts import addresses, invitations, wrong_person
from cases.services.fees import account
from office.corrections.rules import correcting
from portal.shared.corrections.kinds import corrections
from portal.shared.forms import boxes, fields
from tests.shared.visitor import Visitor
from tests.simulation.moves import always, move
from tests.village import fresh


@move(7, always)
def correct_a_record(world):
    """Through its own form, with one answer changed, or as entered by mistake."""
    kinds = [kind for _, kind in sorted(corrections().items()) if world.all(kind.model)]
    while kinds:
        kinds.remove(kind := world.pick(kinds))
        user = world.village.clerk if Role.CLERK in kind.needs.staff else world.village.reviewer
        if rows := [row for row in kind.on_case(world.case) if kind.allows(row, user)]:
            row = fresh(world.pick(sorted(rows, key=lambda each: each.pk)[-2:]))
            return correct(world, kind, row, user)
    raise Refused("Nothing can be corrected.")


def correct(world, kind, row, user):
    why = {"reason": "It was mistyped.", "confirmed": True, "by": world.by(user)}
    shown = kind.form(request(user), row)
    changes = [(bound, other) for bound in shown or () for other in others(world, bound)]
    world.detail = f" {kind.slug} {row.pk}"
    if kind.mistake and (not changes or world.one_in(3)):
        world.detail += " struck"
        with correcting(world.case, world.village.now):
            kind.strike(row, **why)
    elif changes:
        bound, other = world.pick(changes)
        world.detail += f" {bound.name}={other}"
        typed = {
            name: values for each in shown if boxes.can_merge(each) for name, values in boxes.of_initial(each).items()
        }
        form = kind.form(request(user, {**typed, bound.name: [other] if other else []}), row)
        if not form.is_valid():
            raise Refused(f"{kind.slug}: {form.errors.as_text()}")
        with correcting(world.case, world.village.now):
            kind.apply(row, dict(form.cleaned_data), **why)
    else:
        raise Refused(f"{kind.slug}: nothing to change.")
    world.believe_the_record()


def request(user, typed=None):
    made = RequestFactory().get("/") if typed is None else RequestFactory().post("/", typed)
    made.user, made.session = user, {}
    return made


def others(world, bound):
    """What might have been meant."""
    field, was = bound.field, bound.initial
    if isinstance(field, fields.Day) and was:
        return [
            field.prepare_value(day)
            for days in (-6, -1, 1, 4)
            if (day := was + timedelta(days=days)) <= max(was, world.today)
        ]
    if isinstance(field, fields.Money) and was:
        return [field.prepare_value(cents) for cents in (was // 2, was + 5000)]
    if isinstance(field, fields.Area):
        return ["9000", "90000"]
    if isinstance(field, fields.Number) and was:
        return [str(was / 2)]
    if isinstance(field, forms.BooleanField):
        return ["" if was else "on"]
    if type(field) is forms.ChoiceField:
        return [str(key) for key, _ in field.choices if key and str(key) != str(was)][:2]
    return [f"{was} (corrected)"] if type(field) in (fields.Text, fields.LongText) and bound.field.required else []


def checks(world):
    undone = {line.reverses_id for line in world.all(AccountEntry)}
    return [
        line for line in world.all(AccountEntry, method="Check", from_assurance=False)[-1:] if line.pk not in undone
    ]


@move(1, checks)
def key_a_check_twice(world, line):
    """It is refused, even if confirmed."""
    if line in checks(world):
        check = {"cents": -line.cents, "method": line.method, "payer": line.payer, "reference": line.reference}
        with pytest.raises(Refused, match="already recorded"):
            account.record_payment(world.case, **check, confirmed=True, **world.by("clerk"))


def owner(world):
    return world.all(Party, role="owner", ended_on=None)


@move(1, lambda world: [] if world.open_page else owner(world))
def leave_a_page_open(world, party):
    page = Visitor(world.village.clerk).open(reverse("edit_party", args=[party.pk]))
    world.open_page = party.pk, page
    parties.update(
        party, details={"address": f"{party.pk}{world.today.day} Other Rd\nSampleton, WI 53000"}, **world.by("reviewer")
    )


@move(3, lambda world: bool(world.open_page))
def save_the_stale_page(world):
    """It changes the phone number, and must not bring the old address back."""
    (pk, page), world.open_page = world.open_page, None
    address, phone = world.get(Party, pk).address, f"262-555-01{world.today.day:02}"
    page.send(phone=phone)
    party = world.get(Party, pk)
    assert party.address == address, "A stale page undid a colleague's change."
    assert party.ended_on or party.phone == phone, "A stale page lost what was typed on it."


@move(1, lambda world: [user for user in world.on_the_case()[:1] if not user.email.startswith("new.")])
def correct_an_email_address(world, user):
    addresses.correct(user, f"new.{user.email}", reason="She phoned.", **world.by("administrator"))


@move(1, lambda world: [each for each in owner(world) if each.consents_to_email])
def withdraw_consent_to_email(world, party):
    parties.withdraw_consent(party, **world.by("clerk"))


@move(1, lambda world: [each for each in owner(world) if not each.user_id and each.email])
def the_wrong_person_accepts(world, party):
    invitations.accept(invitations.invite(party, **world.by("clerk")), **world.by(world.village.stranger))


@move(6, lambda world: world.all(Party, ended_on=None, user_id=world.village.stranger.pk))
def take_their_access_back(world, party):
    wrong_person.take_back(party, reason="He is not the landowner.", **world.by("clerk"))
