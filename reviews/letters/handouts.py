"""Printouts that are not letters: the checklist, the form to sign, and the blank application."""

from collections.abc import Mapping

from cases.law import law, local
from cases.letters.wording import Block, Text, item
from reviews import kinds
from reviews.assessment import Assessment
from reviews.letters.common import say, statement
from reviews.steps import ACTIVITIES, LAND_DIVISIONS, summary_of

_SIGNATURE = [["Signature", 1], ["Printed name", 1], ["Signing as", 1], ["Date", 1]]
_PERSON = [["Name", 1], ["Company", 1], ["Mailing address", 2], ["Daytime phone", 1], ["Email (optional)", 1]]


def checklist(found: Assessment, sheets: Mapping[str, str]) -> Text:
    intro = say("checklist", sought=found.kind.label.lower())
    tables: list[Block] = [
        {
            "type": "table",
            "heading": f"{group.title} ({group.section})",
            "columns": ["Section", "Item", "Sheet"],
            "rows": [[each.section, each.text, sheets.get(each.section, "")] for each in group.items],
        }
        for group in found.checklist
    ]
    return Text(intro.kind, intro.title, [*intro.blocks, *tables])


def form_to_sign(found: Assessment, agreed: str, code: str) -> Text:
    owner = law().lists["owners"][found.answers.owner_type]
    blocks: list[Block] = [
        {"type": "facts", "heading": title, "rows": rows} for title, rows in summary_of(found) if rows
    ]
    blocks += [
        *([_consent(email)] if (email := found.answers.owner.email) else []),
        {"type": "text", "heading": "Landowner's signature", "text": f"{agreed}\n\n{owner.text} ({owner.section})"},
        {"type": "fields", "rows": _SIGNATURE},
        {"type": "facts", "rows": [["Form code", f"{code[:3]} {code[3:]}"]]},
    ]
    return Text("form", f"{found.kind.label} application", blocks)


def blank_form() -> Text:
    owners = law().lists["owners"].values()
    sought = [kind.label for kind in kinds.every() if kind.has_legal_clock]
    since = law().impervious_baseline.year
    blocks: list[Block] = [
        {"type": "boxes", "heading": "I am applying for", "items": sought},
        _fields("The site", "Project name", "Tax keys", "Address, if it has one", "Or the stretch of road"),
        {"type": "fields", "heading": "The landowner", "rows": _PERSON},
        {"type": "boxes", "heading": "The landowner is", "items": [f"{each.title}. {each.text}" for each in owners]},
        {"type": "fields", "heading": "The work", "rows": [["What will you do?", 3]]},
        {
            "type": "boxes",
            "heading": "Check all that apply",
            "items": [
                *list(ACTIVITIES.values())[1:4],
                *(f"Dividing land{text.removeprefix('Yes,')}" for text in list(LAND_DIVISIONS.values())[1:]),
                "A new road, or a drive serving three or more homes or businesses",
                "Work on an existing pond or other stormwater practice",
                local("Paid for solely by the Village, state or federal government"),
            ],
        },
        _fields(
            "Size and schedule",
            "Ground disturbed (sq ft)",
            "New hard surface (sq ft)",
            f"Hard surface built since {since} (sq ft)",
            "Excavation and fill (cubic yards)",
            "Trench or ditch (ft)",
            "Work starts",
            "Site stabilized by",
        ),
        {
            "type": "fields",
            "heading": local("Erosion control, for a site under {=large_site}"),
            "rows": [["Order of work", 2], ["Keeping soil on the site", 2], ["Covering the ground afterward", 2]],
        },
        {"type": "fields", "heading": "Who installs and maintains the erosion controls", "rows": _PERSON},
        {"type": "fields", "heading": "Project engineer, if any", "rows": _PERSON},
        {"type": "items", "heading": "Attach", "items": [item(block["text"]) for block in say("blank_form").blocks]},
        _consent("the landowner's address above"),
        {"type": "text", "heading": "Landowner's signature", "text": statement()},
        {"type": "fields", "rows": _SIGNATURE},
        _fields("For the office", "Date received", "Case number"),
    ]
    return Text("form", say("blank_form").title, blocks)


def _consent(address: str) -> Block:
    agreed = (
        f"Send me the office's letters by email, at {address}, instead of on paper. "
        "A letter counts from the day that it is emailed. I can withdraw this at any time."
    )
    return {"type": "boxes", "heading": "Letters by email (optional)", "items": [agreed]}


def _fields(heading: str, *labels: str) -> Block:
    return {"type": "fields", "heading": heading, "rows": [[label, 1] for label in labels]}
