"""A site under construction."""

from permits.services.construction import notices, stabilization
from tests.construction import steps
from tests.shared.routes import APPLICANT, EVERYONE, FIELD, ON_CASE, REVIEWER, SIGNED_IN, STAFF, Route, each, office


def build(scene):
    village = scene.village
    owner = village.by(village.owner)
    scene.permit = permit = village.approve_permit(scene.application)
    steps.start(village, permit)
    steps.go(village, 3)
    scene.photo = steps.photo(village, village.owner)
    scene.entry = steps.inspect(village, permit, steps.FENCE_DOWN, by=village.owner, photos=[scene.photo])
    scene.repair = scene.entry.repairs.get()
    scene.notice = notices.give_notice(permit, "drain_tile", what="Clay tile", **owner)
    scene.duty = stabilization.start_duty(permit, "stockpile", **owner)


CASE, PERMIT, HOLDER_OR_FIELD = "{case.number}", "{permit.number}", APPLICANT | FIELD

ROUTES = [
    Route("permit_status", EVERYONE, PERMIT),
    Route("offline_worker", EVERYONE),
    Route("field_log", SIGNED_IN),
    Route("sites", office(STAFF)),
    Route("village_rain", office(FIELD)),
    *each(ON_CASE, "construction site_log export_site_log", CASE),
    *each(HOLDER_OR_FIELD, "log_inspection site_log_place site_rain", CASE),
    *each(FIELD, "village_inspection require_site_log excuse_inspections", CASE),
    Route("placard", ON_CASE, PERMIT),
    *each(HOLDER_OR_FIELD, "start_notice start_duty", PERMIT),
    Route("site_notice", HOLDER_OR_FIELD, PERMIT, "finished"),
    *each(FIELD, "start_without_notice notice_points preconstruction_meeting", PERMIT),
    *each(FIELD, "find_stabilized approve_removal resume_work", PERMIT),
    Route("waive_engineer", REVIEWER, PERMIT),
    Route("site_inspection", ON_CASE, "{entry.pk}"),
    Route("strike_inspection", FIELD, "{entry.pk}"),
    Route("evidence_photo", ON_CASE, "{photo.pk}"),
    Route("answer_site_notice", FIELD, "{notice.pk}"),
    *each(HOLDER_OR_FIELD, "complete_site_repair ask_repair_time", "{repair.pk}"),
    Route("extend_site_repair", FIELD, "{repair.pk}"),
    Route("finish_duty", HOLDER_OR_FIELD, "{duty.pk}"),
    Route("date_duty", FIELD, "{duty.pk}"),
]
