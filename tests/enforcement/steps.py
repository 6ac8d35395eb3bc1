"""Short names for what people do. The village's day is March 1, 2027 until a test moves it."""

from datetime import date, datetime, time
from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image
from pypdf import PdfReader

from cases import files
from enforcement.letters.citations import Charge
from enforcement.models import Appeal
from enforcement.services import (
    appeals,
    citations,
    complaints,
    configuration,
    emergencies,
    hearings,
    notices,
    orders,
    violations,
)
from enforcement.services import sites as site_services
from enforcement.services.hearings import Ruling
from office.endings import violations as endings
from office.letters import deliveries
from permits.models.construction import Work
from permits.services.construction import log
from tests.reviews.support import march
from tests.standing.support import tasks
from tests.village import CENTRAL, fresh

FENCE = "Stand the silt fence back up."
FINDINGS = {"public_interest": "No neighbor is harmed.", "special_conditions": "Bedrock.", "hardship": "No other use."}


def jpeg(color="brown"):
    picture = BytesIO()
    Image.new("RGB", (120, 90), color).save(picture, "JPEG")
    return picture.getvalue()


def photo(village, name="mud.jpg", by=None, color="brown"):
    return files.store(ContentFile(jpeg(color)), name=name, by=by, now=village.now)


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]


def at(day, hour=9):
    return datetime.combine(day, time(hour), CENTRAL)


def complain(village, **details):
    details = {"subject": "mud", "place": "Mill Road", "reporter": "Nora Neighbor", "contact": "555-0199", **details}
    return complaints.take(**details, **village.by(None))


def bare_site(village, **owner):
    site = site_services.Site("Grading on Mill Road", "9 Mill Road", **owner)
    return site_services.open_case(site, **village.by(village.inspector))


def permitted(village):
    return village.approve_permit(village.file())


def violation_on(village, case, **changes):
    permit = case.permits.first()
    facts = {
        "practice": "upkeep" if permit else "no_permit",
        "description": "Soil is washing into the ditch.",
        "began_on": march(1),
        "responsible": list(case.parties.filter(ended_on=None)),
        "permit": permit,
        **changes,
    }
    return violations.open_violation(case, violations.Facts(**facts), **village.by(village.inspector))


def notice(village, violation, due=date(2027, 3, 5)):
    return notices.write_notice(violation, actions=[(FENCE, due)], **village.by(village.inspector))


def serve(village, letter, how="handed_over", **details):
    delivery = letter.deliveries.get(is_addressee=True)
    deliveries.record_sent(delivery, how=how, **details, **village.by(village.inspector))


def close(village, violation, **details):
    return endings.close(violation, finding="The fence stands.", **details, **village.by(village.inspector))


def served(village, order):
    serve(village, order.letter)
    return fresh(order)


def stop_work(village, violation):
    return served(
        village, orders.stop_work(violation, reasons="Soil is reaching the lake.", **village.by(village.inspector))
    )


def revoke(village, violation):
    details = {"reasons": "Repeated failures.", "due_on": village.now.date()}
    return served(village, orders.revoke(violation, violation.permit, **details, **village.by(village.reviewer)))


def emergency(village, violation, ground="threat"):
    details = {"ground": ground, "finding": "The berm was failing.", "work": "Rebuilt the berm."}
    return emergencies.record_work(violation, **details, **village.by(village.inspector))


def recover(village, work, way, cents=120000):
    return emergencies.recover(work, way=way, cents=cents, description="Crew and stone.", **village.by(village.clerk))


def inspect(village, case, **details):
    findings = {"silt_fence": ("repair", "Flattened for 40 feet.")}
    entry = log.Entry(village.now, "Ivan Inspector", "Grading", findings, reason="other", **details)
    return log.log_inspection(case, entry, by_village=True, **village.by(village.inspector))


def set_up_citations(village, officer=None):
    by = village.by(village.administrator)
    configuration.set_offices(
        court_name="Sample Municipal Court",
        court_address="5 Court St\nSampleton, WI 53000",
        court_is_municipal=True,
        attorney_name="Lee Lawyer",
        attorney_address="6 Brief Ave\nSampleton, WI 53000",
        **by,
    )
    configuration.set_deposits({"no_permit": 31300, "upkeep": 18700}, effective_on=march(1), **by)
    return configuration.authorize(officer or village.inspector, title="Code Officer", granted_in="Resolution 7", **by)


def cite(village, violation, by=None, **changes):
    charge = {
        "defendant": violation.case.owner,
        "allegations": "Graded the lot with no silt fence.",
        "offense_at": at(march(1), 8),
        "place": "9 Mill Road",
        "court_at": at(date(2027, 4, 14), 18),
        "born_on": date(1970, 7, 4),
        **changes,
    }
    return citations.cite(violation, Charge(**charge), **village.by(by or village.inspector))


def appeal(village, letter, **details):
    filing = appeals.Filing("The office has it wrong.", letter, **details)
    appellant = appeals.Appellant.of_party(letter.case.owner)
    return appeals.file_on_case(letter.case, filing, appellant, **village.by(village.owner))


def appeal_as_neighbor(village, user, **details):
    filing = appeals.Filing("It will flood my yard.", decision="The barn on Sample Road", **details)
    appellant = appeals.Appellant("aggrieved", user.name, "8 Downhill Dr\nSampleton, WI 53000")
    return appeals.file_from_outside(filing, appellant, **village.by(user))


def opposed(village, letter):
    neighbor = village.user(f"Nora{Appeal.objects.count() or ''} Neighbor")
    appeal = appeal_as_neighbor(village, neighbor)
    appeals.match(appeal, letter.case, letter=letter, **village.by(village.clerk))
    return fresh(appeal)


def start_work(permit):
    Work.objects.create(permit=permit, log_required=False, start_on=march(1))


def on_today(village, row):
    """What enforcement and appeals ask of anyone on this case."""
    return [each.key for each in tasks(village, row) if each.kind.subject in ("violations", "appeals")]


def hear(village, *appealed):
    """Noticed in time for a hearing on April 7. It is then April 8."""
    when = at(date(2027, 4, 7), 18)
    for each in appealed:
        hearings.set_hearing(fresh(each), at=when, place="Village Hall", **village.by(village.clerk))
    village.go_to(date(2027, 4, 8))
    dates = {"first_on": march(24), "second_on": march(31)}
    for each in appealed:
        hearings.record_publication(fresh(each), newspaper="Sample Times", **dates, **village.by(village.clerk))


def rule(village, appealed, outcome, by=None, on=None, **details):
    if not fresh(appealed).hearing_at:
        hear(village, appealed)
    ruling = Ruling(outcome, "So decided, 4 to 1.", **details)
    return hearings.decide(fresh(appealed), ruling, on=on, **village.by(by or village.clerk))
