"""A letter that comes back, and a slip that is put right."""

from collections.abc import Callable

from demo.folder import Owner
from demo.stage import Stage, Story
from demo.stories.homes import small_job
from office.corrections import site
from office.letters import deliveries


def returned_post(stage: Stage) -> Story:
    yield 6
    owner = Owner("Norma Lindqvist", "81 Tamarack Lane", 31, online=False)
    job = small_job(stage, owner, "greenhouse", 3600, "Build a greenhouse behind the house.")
    job.file_on_paper(received_ago=6)
    job.take_in()
    yield 5
    case = job.case
    site.correct_site(
        case,
        title=case.title,
        address="18 Tamarack Lane",
        right_of_way="",
        tax_keys=case.tax_keys,
        reason="The house number was keyed in backward.",
        **job.as_clerk,
    )
    job.comment("Show where the topsoil will be piled.", "195-9E(1)(b)", on="sketch")
    stage.leave_in_tray(request := job.ask())
    deliveries.record_sent(request.addressed, how="mailed", **job.as_clerk)
    yield 1
    deliveries.record_returned(request.addressed, why="Return to sender: no such number.", **job.as_clerk)


STORIES: list[Callable[[Stage], Story]] = [returned_post]
