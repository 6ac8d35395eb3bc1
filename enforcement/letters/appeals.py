"""Letters about an appeal, the blank form and the newspaper notice."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from cases.clock import day_of
from cases.formatting import date_and_time
from cases.law import law
from cases.letters.wording import Text, Wording, item, numbered
from cases.models import Office
from cases.models.appeal_limit import AppealLimit
from enforcement.models import Appeal
from ordinance.enforcement import last_day_to_publish

say = Wording(Path(__file__).with_suffix(".toml"))

_OUTCOMES = {
    Appeal.State.AFFIRMED: "affirmed the decision",
    Appeal.State.MODIFIED: "modified the decision",
    Appeal.State.REVERSED: "reversed the decision",
    Appeal.State.VARIANCE: "granted a variance",
}
_BLANKS = [
    ["Your name and phone number", 1],
    ["Your mailing address", 1],
    ["Case number or address of the site", 1],
    ["The decision that you appeal, and its date", 1],
    ["How it harms you, why it is wrong, and what you ask the Board of Appeals to do", 4],
    ["Your signature and the date", 1],
]


def about(appeal: Appeal) -> dict[str, Any]:
    facts = [["Appellant", appeal.name], ["Decision appealed", appeal.decision]]
    return {"number": appeal.number, "facts": facts + [["Also asks for", "A variance"]] * appeal.seeks_variance}


def blank_form() -> Text:
    limit = AppealLimit.objects.first()
    tests = [item(entry.title) for entry in law().lists["variance_findings"].values()]
    text = say("appeal_form", chapter=law().chapter, days=limit and limit.days, tests=tests)
    return replace(text, blocks=[*text.blocks, {"type": "fields", "rows": _BLANKS}])


def public_notice(appeal: Appeal) -> Text:
    assert appeal.case and appeal.hearing_at
    return say(
        "public_notice",
        office=Office.load().display_name,
        at=date_and_time(appeal.hearing_at),
        place=appeal.hearing_place,
        number=appeal.number,
        name=appeal.name,
        site=", ".join(filter(None, [appeal.case.name, appeal.case.place, *appeal.case.tax_keys])),
        decision=appeal.decision,
        variance=appeal.seeks_variance,
        last_day=last_day_to_publish(day_of(appeal.hearing_at), law()),
    )


def decision(appeal: Appeal) -> Text:
    return say(
        "appeal_decision",
        **about(appeal),
        on=appeal.ended_on,
        outcome=_OUTCOMES[Appeal.State(appeal.state)],
        ruling=appeal.ruling,
        findings=[item(found, title=test) for test, found in appeal.findings],
        conditions=numbered(appeal.conditions),
        effect=appeal.effect,
    )


def court_order(appeal: Appeal) -> Text:
    facts = {"on": appeal.court_on, "order": appeal.court_order, "effect": appeal.effect}
    return say("court_order", **about(appeal), **facts, remanded=appeal.is_pending)
