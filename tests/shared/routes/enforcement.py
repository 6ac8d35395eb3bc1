"""Complaints, violations, remedies, appeals and their settings."""

from datetime import date

from enforcement.services import appeals, complaints, court, hearings
from tests.enforcement import steps
from tests.permits.steps import secured
from tests.shared.routes import (
    ADMINISTRATOR,
    APPLICANT,
    CLERK,
    DESK,
    EVERYONE,
    FIELD,
    INSPECTOR,
    ON_CASE,
    OWNER,
    REVIEWER,
    SIGNED_IN,
    STAFF,
    STRANGER,
    Route,
    each,
    office,
)


def build(scene):
    village, case = scene.village, scene.case
    clerk = village.by(village.clerk)
    secured(village, application=scene.application)
    scene.authority = steps.set_up_citations(village)
    scene.complaint_photo = steps.photo(village)
    scene.complaint = steps.complain(village, photos=[scene.complaint_photo])
    complaints.link(scene.complaint, case, **clerk)
    scene.photo = steps.photo(village, by=village.inspector, color="gray")
    scene.violation = violation = steps.violation_on(village, case, evidence=[scene.photo])
    scene.notice = steps.notice(village, violation)
    scene.order = steps.stop_work(village, violation)
    scene.work = steps.emergency(village, violation)
    scene.cost = steps.recover(village, scene.work, "assurance")
    scene.citation = steps.cite(village, violation)
    scene.referral = court.refer(violation, relief=["injunction"], reasons="No answer.", **clerk)
    scene.appeal = steps.appeal(village, scene.work.letter)
    hearings.set_hearing(scene.appeal, at=steps.at(date(2027, 4, 7)), place="Village Hall", **clerk)
    scene.thin_case = village.file().case  # Its file is quick to make.
    scene.people_join(scene.thin_case)
    stranger = scene.users["stranger"]
    scene.loose_file = village.upload(by=stranger)
    scene.outside = steps.appeal_as_neighbor(village, stranger, documents=[scene.loose_file])
    scene.matched = steps.appeal_as_neighbor(village, stranger)
    appeals.match(scene.matched, case, letter=None, **clerk)
    scene.matched_letter = scene.matched.letters.get()


ROUTES = [
    *each(EVERYONE, "report report_sent how_to_appeal appeal_form"),
    Route("appeal_from_outside", SIGNED_IN),
    Route("enforcement", office(STAFF)),
    *each(office(FIELD), "take_complaint open_site"),
    Route("complaint", STAFF, "{complaint.pk}"),
    *each(FIELD, "link_complaint complaint_case add_complaint dismiss_complaint", "{complaint.pk}"),
    Route("evidence_photo", STAFF, "{complaint_photo.pk}"),
    Route("evidence_photo", ON_CASE, "{photo.pk}"),
    Route("case_enforcement", ON_CASE, "{case.number}"),
    *each(FIELD, "open_violation pass_over name_landowner", "{case.number}"),
    *each(STAFF, "case_file public_case_file", "{thin_case.number}"),
    Route("violation", ON_CASE, "{violation.number}"),
    *each(FIELD, "violation_evidence violation_notice verify_fix", "{violation.number}"),
    *each(FIELD, "dismiss_violation stop_work order_repair emergency_work state_forfeitures", "{violation.number}"),
    Route("report_fix", APPLICANT | DESK, "{violation.number}"),
    Route("revoke_permit", REVIEWER, "{violation.number}"),
    Route("refer_violation", DESK, "{violation.number}"),
    Route("cite", INSPECTOR, "{violation.number}"),  # The one whom the Board has authorized.
    *each(FIELD, "record_service check_receipt", "{notice.pk}"),
    Route("stop_work_placard", STAFF, "{order.pk}"),
    Route("lift_order", FIELD, "{order.pk}"),
    Route("recover_cost", DESK, "{work.pk}"),
    Route("draw_cost", DESK, "{cost.pk}"),
    Route("referral_result", DESK, "{referral.pk}"),
    *each(CLERK, "take_deposit reverse_deposit", "{citation.number}"),
    *each(FIELD, "move_court_date citation_outcome", "{citation.number}"),
    Route("appeal_on_case", APPLICANT | DESK, "{case.number}"),
    Route("appeal", ON_CASE, "{appeal.number}"),
    Route("withdraw_appeal", OWNER | DESK, "{appeal.number}"),
    Route("certify_peril", FIELD, "{appeal.number}"),
    *each(DESK, "send_appeal_record set_hearing newspaper_notice record_publication", "{appeal.number}"),
    *each(DESK, "decide_appeal appeal_carried_out record_court_order", "{appeal.number}"),
    Route("appeal", office(STAFF) | STRANGER, "{outside.number}"),
    Route("withdraw_appeal", office(DESK) | STRANGER, "{outside.number}"),
    *each(office(DESK), "choose_appeal_case return_appeal", "{outside.number}"),
    Route("appeal_attachment", office(DESK) | STRANGER, "{outside.number}", "{loose_file.pk}"),
    Route("appeal_letter", STRANGER, "{matched.number}", "{matched_letter.pk}"),
    Route("match_appeal", DESK, "{case.number}", "{outside.number}"),
    *each(office(ADMINISTRATOR), "settings_enforcement settings_legal_offices settings_appeal_limit"),
    *each(office(ADMINISTRATOR), "settings_deposits authorize_officer"),
    Route("end_authority", office(ADMINISTRATOR), "{authority.pk}"),
]
