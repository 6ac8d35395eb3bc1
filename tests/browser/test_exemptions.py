from datetime import date

from cases.models import ContributionRate
from ordinance.review import Kind
from tests.browser.pages import check_accessible, follow, see, send_letter
from tests.browser.steps import fill_in


def test_an_applicability_exemption_is_granted_in_part(village, visit):
    application = village.file(Kind.APPLICABILITY_EXEMPTION)
    reviewer = visit(village.reviewer, application.get_absolute_url())
    see(reviewer, "Sample County")
    follow(reviewer, "Approve")
    fill_in(reviewer, {"Exempt from": "Erosion control inspections only"})
    send_letter(reviewer, "Send the letter", saying="Erosion control inspections only")

    owner = visit(village.owner, application.case.get_absolute_url(), phone=True)
    follow(owner, "Exemption granted")
    see(owner, "Erosion control inspections only")
    check_accessible(owner)


def test_a_technical_exemption_charges_its_contribution(village, visit):
    ContributionRate.objects.create(
        practice="Rain garden", unit="sq ft", cents=12_00, effective_on=date(2027, 1, 1), set_by=village.administrator
    )
    application = village.file(Kind.TECHNICAL_EXEMPTION)
    reviewer = visit(village.reviewer, application.get_absolute_url())
    follow(reviewer, "Approve")
    fill_in(reviewer, {"Rain garden": "250", "Watershed": "Sample Creek"})
    check_accessible(reviewer)
    send_letter(reviewer, "Send the letter", saying="$3,000")

    owner = visit(village.owner, application.case.get_absolute_url(), phone=True)
    follow(owner, "See the fees")
    see(owner, "$3,000")
    check_accessible(owner)
