"""Maintenance agreements, permanent practices and special charges."""

from datetime import date

from permits.services.bmps import inventory, modifications, special_charges, upkeep
from tests.bmps import steps
from tests.shared.routes import (
    APPLICANT,
    CLERK,
    DESK,
    EVERYONE,
    FIELD,
    ON_CASE,
    REVIEWER,
    SIGNED_IN,
    STAFF,
    Route,
    each,
    office,
)


def build(scene):
    village, case = scene.village, scene.case
    scene.permit = village.approve_permit(scene.application)
    clerk = village.by(village.clerk)
    scene.pond = inventory.add_existing(case, steps.POND, maintainer=steps.BUYER, **clerk)
    scene.agreement = steps.recorded(village, case)
    scene.notice = steps.require(village, scene.pond)
    scene.work = upkeep.record_work(scene.pond, work="Mowed.", cents=100, **clerk)
    scene.charge = special_charges.prepare(case, cents=100, what_for="Mowing.", **clerk)
    change = {"text": "Mow.", "reason": "Brush.", "keeps_provisions": True}
    scene.change = modifications.propose(scene.agreement, **change, **village.by(village.reviewer))
    steps.mail_the_tray(village)
    village.go_to(date(2027, 4, 5))
    modifications.adopt(scene.change, **village.by(village.reviewer))


CASE, POND, AGREEMENT = "{case.number}", "{pond.number}", "{agreement.pk}"
FILERS = APPLICANT | DESK

ROUTES = [
    Route("sample_agreement", EVERYONE),
    *each(ON_CASE, "agreement agreement_draft case_practices", CASE),
    *each(FILERS, "edit_agreement send_drafted_agreement send_own_agreement add_practice", CASE),
    Route("add_existing_practice", DESK, CASE),
    *each(REVIEWER, "review_agreement modify_agreement", AGREEMENT),
    *each(FILERS, "reopen_agreement withdraw_agreement record_agreement record_easement", AGREEMENT),
    *each(REVIEWER, "adopt_modification drop_modification", "{change.pk}"),
    Route("modification_pdf", ON_CASE, "{change.pk}"),
    Route("ask_for_close_out", FILERS, "{permit.number}"),
    *each(office(STAFF), "practices special_charges"),
    Route("add_older_practice", office(DESK)),
    Route("practice", ON_CASE, POND),
    *each(FILERS, "edit_practice remove_practice", POND),
    *each(DESK, "practice_responsible repair_on_paper", POND),
    *each(FIELD, "practice_schedule inspect_practice require_upkeep record_upkeep_work", POND),
    Route("apply_for_repair", SIGNED_IN, POND),
    Route("answer_upkeep_notice", FILERS, "{notice.pk}"),
    Route("decide_upkeep_notice", FIELD, "{notice.pk}"),
    Route("charge_for_upkeep", DESK, "{work.pk}"),
    Route("special_charge_outcome", CLERK, "{charge.number}"),
]
