"""The design summary, the public design check and release rates."""

from datetime import date

from ordinance.review import Kind
from reviews.models.design import ReleaseRate
from tests.design.designs import enter, two_points
from tests.shared.routes import ADMINISTRATOR, APPLICANT, DESK, EVERYONE, ON_CASE, REVIEWER, Route, each, office


def build(scene):
    village = scene.village
    scene.rate = ReleaseRate.objects.create(watershed="Sample Creek", rate_100=1, approved_on=date(2027, 1, 4))
    scene.draft = village.draft(Kind.PRELIMINARY_LETTER, case=scene.case)
    enter(village, scene.draft, two_points())


ROUTES = [
    *each(EVERYONE, "design_check design_check_clear api:runoff api:design_check"),
    Route("design_check_topic", EVERYONE, "peak-flows"),
    Route("design", ON_CASE, "{application.pk}"),
    Route("design", APPLICANT, "{draft.pk}"),
    Route("design_topic", APPLICANT | DESK, "{application.pk}", "peak-flows"),
    Route("design_topic", APPLICANT, "{draft.pk}", "peak-flows"),
    *each(APPLICANT | DESK, "design_copy design_discard", "{application.pk}"),
    Route("design_record", DESK, "{application.pk}"),
    Route("design_exemption", APPLICANT, "{application.pk}"),
    *each(REVIEWER, "design_mark design_accept design_stricter", "{application.pk}"),
    *each(office(ADMINISTRATOR | REVIEWER), "release_rates release_rate_add"),
    *each(office(ADMINISTRATOR | REVIEWER), "release_rate_edit release_rate_remove", "{rate.pk}"),
]
