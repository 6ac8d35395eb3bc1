"""Gives a key to each fact that was found by its words. The words read here were the code's own, or kept a number."""

import re
from typing import Any

from django.db import migrations
from django.db.models import Q

from cases.migrating import link_old_letters

_APPLYING = {
    "Apply for a stormwater permit": "permit",
    "Apply for a preliminary": "preliminary_letter",
    "Apply for a certification": "certification",
}


def fill(apps: Any, schema_editor: Any) -> None:
    for step in (_actions, _private_lines, _receipts, _opposed_grants, _consequences):
        step(apps)


def _names(text: str, number: str) -> bool:
    return bool(re.search(rf"{re.escape(number)}(\D|$)", text))


def _actions(apps: Any) -> None:
    for violation in apps.get_model("enforcement", "Violation").objects.all():
        notice = violation.letters.filter(kind="violation_notice").order_by("pk").last()
        violation.actions.filter(replaced=False).update(notice=notice)
    for words, kind in _APPLYING.items():
        apps.get_model("enforcement", "Action").objects.filter(text__contains=words).update(asks_for=kind)


def _private_lines(apps: Any) -> None:
    events = apps.get_model("cases", "Event").objects.filter(letter=None)
    for referral in apps.get_model("enforcement", "Referral").objects.select_related("letter"):
        letter = referral.letter
        events.filter(case=letter.case_id, summary__contains=f"“{letter.title}”").update(letter=letter)
    for cited in apps.get_model("enforcement", "Citation").objects.select_related("letter"):
        lines = events.filter(case=cited.letter.case_id, kind="enforcement")
        lines.filter(summary__startswith=f"Citation {cited.number}").update(letter=cited.letter)


def _receipts(apps: Any) -> None:
    deposit, letters = apps.get_model("enforcement", "Deposit"), apps.get_model("cases", "Letter").objects
    pairs = [
        (letter, paid.pk)
        for paid in deposit.objects.exclude(receipt_number=None)
        for letter in letters.filter(kind="deposit_receipt", title__contains=paid.receipt_number).values_list(
            "pk", flat=True
        )
    ]
    link_old_letters(apps, deposit, pairs)


def _opposed_grants(apps: Any) -> None:
    appeals = apps.get_model("enforcement", "Appeal").objects
    appeals.filter(state="reversed").update(sets_aside=True)
    applications = apps.get_model("reviews", "Application").objects.filter(about_permit=None)
    for appeal in appeals.exclude(letter=None).exclude(standing="party"):
        permits = apps.get_model("permits", "Permit").objects
        permit = permits.filter(versions__letter=appeal.letter_id, versions__number=1).first()
        told = Q(decisions__letter=appeal.letter_id, decisions__approves=True)
        application = applications.filter(Q(permit=permit) if permit else told).first()
        appeals.filter(pk=appeal.pk).update(
            application=application, permit=permit.pk if permit else application and application.permit_id
        )


def _consequences(apps: Any) -> None:
    """A reversed grant that still stands is put before staff again. Nothing here changes a permit."""
    appeals, made = (apps.get_model("enforcement", name).objects for name in ("Appeal", "Consequence"))
    permits = apps.get_model("permits", "Permit").objects
    for event in apps.get_model("cases", "Event").objects.filter(kind="grant_set_aside"):
        appeal = next(each for each in appeals.filter(case=event.case_id) if _names(event.detail, each.number))
        appeals.filter(pk=appeal.pk).update(sets_aside=True)
        for permit in permits.filter(case=event.case_id):
            if _names(event.summary, permit.number):
                made.create(appeal=appeal, kind="permit_taken", permit=permit, happened_on=event.happened_on)
    stands = Q(permit__state__in=["approved", "active", "expired"]) | Q(permit=None, application__state="approved")
    for appeal in appeals.filter(stands, sets_aside=True):
        appeals.filter(pk=appeal.pk).update(left_to_staff=True)
        if appeal.permit and appeal.permit.state == "approved":
            apps.get_model("cases", "Hold").objects.filter(pk=appeal.hold_id).update(lifted_on=None)


class Migration(migrations.Migration):
    dependencies = [("enforcement", "0004_consequences_and_rules")]
    operations = [migrations.RunPython(fill)]
