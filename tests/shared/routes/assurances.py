"""Financial assurances."""

from permits.services.assurances import attorney
from tests.assurances import steps
from tests.permits.steps import issue, receive, secured
from tests.shared.routes import APPLICANT, CLERK, DESK, ON_CASE, STAFF, Route, each, office
from tests.village import fresh


def build(scene):
    village, case = scene.village, scene.case
    scene.estimate = steps.estimate(village, case)
    scene.permit = secured(village, application=scene.application)
    scene.assurance = case.assurances.get()
    scene.entry = scene.assurance.entries.get()
    scene.notice = steps.notice(village, scene.permit, 100)
    bonded = steps.phase(village, case, 500_00)
    receive(village, bonded, 500_00, **steps.CREDIT)
    issue(village, bonded)
    scene.demand = steps.draw(village, steps.notice(village, fresh(bonded), 100), 100)[0].demand
    scene.flag = attorney.flag(case, kind="bankruptcy", note="Chapter 11.", **village.by(village.clerk))


ROUTES = [
    Route("assurances", ON_CASE, "{case.number}"),
    Route("cost_estimate", ON_CASE, "{estimate.pk}"),
    Route("enter_estimate", APPLICANT | DESK, "{case.number}"),
    Route("revise_estimate", APPLICANT | DESK, "{permit.number}"),
    *each(DESK, "receive_shared_assurance flag_for_attorney attorney_referral", "{case.number}"),
    *each(DESK, "increase_assurance receive_replacement give_draw_notice", "{permit.number}"),
    *each(DESK, "add_to_assurance allocate_assurance renew_assurance substitute_assurance", "{assurance.pk}"),
    *each(DESK, "write_off_assurance assurance_payee release_unused_assurance", "{assurance.pk}"),
    *each(DESK, "draw_assurance withdraw_draw_notice", "{notice.pk}"),
    Route("answer_demand", CLERK, "{demand.pk}"),
    Route("withdraw_demand", DESK, "{demand.pk}"),
    Route("clear_attorney_flag", DESK, "{flag.pk}"),
    Route("assurances_held", office(STAFF)),
]
