"""At the end of a run, what each role is shown agrees with the standing."""

from django.urls import reverse

from office.standing.tasks import Turn
from office.standing.working_out import standing_of
from permits.models import Permit
from reviews.services.lapses import settle
from tests.shared.visitor import Visitor

MAY_WORK = "Work may go ahead"


def check(world):
    """The public looks first, since a page that someone signs in to may record a lapse."""
    village, case = world.village, world.case
    the_public(world)
    settle(case, village.now)
    whole = world.standing = standing_of(case, village.now)
    for user in world.on_the_case():
        visitor, standing = Visitor(user), whole.for_applicant()
        agrees(visitor.open(reverse("my_cases")), standing)
        theirs = standing.to_do(Turn.APPLICANT, village.now)
        page = the_case(visitor, case, standing)
        for task in theirs:
            assert task.text in page, f"The case page does not tell {user.name}: {task.text}"
        leads_somewhere(visitor, theirs)
    standing, done = whole.for_staff(), set()
    for user in (village.clerk, village.reviewer, village.inspector, village.administrator):
        visitor = Visitor(user)
        theirs = [task for task in standing.to_do(Turn.OFFICE, village.now) if user.holds(*task.kind.roles)]
        today = opened(visitor.open("/"))
        assert bool(theirs) <= (case.name in today or case.number in today), f"Today shows {user.name} nothing."
        leads_somewhere(visitor, [task for task in theirs if task.key not in done])
        done |= {task.key for task in theirs}
        if user in (village.clerk, village.inspector):
            the_case(visitor, case, standing)
    the_lists(Visitor(village.clerk), case, standing)


def opened(page):
    assert page.status == 200, f"{page.url} answers {page.status}."
    return page


def agrees(page, standing, *items):
    opened(page)
    assert standing.may_work or MAY_WORK not in page, f"{page.url} says that work may go ahead."
    for item in items:
        assert item.status.label in page, f"{page.url} does not say “{item.status.label}”."


def the_case(visitor, case, standing):
    agrees(page := visitor.open(case), standing, *standing.shown[:1])
    for stop in standing.stops:
        assert stop.why in page, f"The case page does not say: {stop.why}"
    for item in standing.shown[:2]:
        agrees(visitor.open(item.path), standing, *[item] * item.is_permit)
    return page


def leads_somewhere(visitor, tasks):
    for task in {each.key: each for each in tasks}.values():
        assert visitor.open(task.path).status == 200, f"“{task.text}” leads to a page that its doer cannot open."


def the_public(world):
    visitor, standing = Visitor(), world.standing.for_public()
    listed = {row["number"]: row["status"] for row in visitor.open(reverse("register")).response.context["rows"]}
    for permit in (each for each in world.all(Permit) if each.issued_on):
        item, page = standing.item(permit), visitor.open(reverse("permit_status", args=[permit.number]))
        agrees(page, standing, item)
        assert item.may_work or MAY_WORK not in page, f"{page.url} says that work may go ahead."
        assert listed.get(permit.number, item.status).label == item.status.label, "The register gives another status."


def the_lists(clerk, case, standing):
    told = clerk.open(f"/api/v1/cases/{case.number}").response.json()
    assert (told["status"], told["may_work"]) == (standing.status.key, standing.may_work), "The API differs."
    assert case.number in opened(clerk.open(f"/office/cases/?status={standing.status.key}")), "The case list differs."
    dates = {(each["kind"], each["due_on"]) for each in clerk.open("/api/v1/deadlines").response.json()["items"]}
    for task in standing.tasks:
        if task.kind.legal and task.kind.deadline:
            assert (task.kind.deadline, str(task.due_on)) in dates, f"The API's deadlines lack: {task.text}"
