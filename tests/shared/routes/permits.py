"""Changes to a permit, and shoreland."""

from ordinance.review import Kind
from tests.permits.changes import approve, secured_permit
from tests.shared.routes import APPLICANT, DESK, EVERYONE, ON_CASE, OWNER, REVIEWER, Route, each
from tests.village import fresh


def build(scene):
    village = scene.village
    scene.permit = secured_permit(village)
    scene.people_join(scene.permit.case)
    village.configure(administers_shoreland=True)
    garage = [{"name": "Garage", "sq_ft": 600, "plan": "new", "counts": "treated"}]
    application = village.file(Kind.SHORELAND, lot_sq_ft=10_000, lot_position="riparian", surfaces=garage)
    scene.people_join(application.case)
    approve(village, application)
    scene.shoreland = fresh(application).shoreland_permit


PERMIT, SHORELAND = "{permit.number}", "{shoreland.number}"

ROUTES = [
    *each(APPLICANT | DESK, "apply_for_amendment apply_for_plan_change apply_for_partial_release", PERMIT),
    Route("apply_for_transfer", OWNER | DESK, PERMIT),
    Route("permit_plans", ON_CASE, PERMIT),
    *each(REVIEWER, "amend add_phase", PERMIT),
    Route("involuntary_transfer", DESK, PERMIT),
    *each(EVERYONE, "shoreland api:shoreland"),
    Route("shoreland_permit", ON_CASE, SHORELAND),
    Route("record_instrument", APPLICANT | DESK, SHORELAND),
    Route("issue_shoreland_permit", DESK, SHORELAND),
]
