import re
import tomllib
from collections import defaultdict
from datetime import date
from pathlib import Path

import pytest

from cases.letters.wording import Wording, numbered, plain_text, say
from cases.models import Office
from cases.services import parties
from cases.services.accounts import invitations
from cases.services.fees import account
from tests.cases.steps import charge
from tests.village import fresh

pytestmark = pytest.mark.django_db  # Even filling in a wording file asks whether the office has edited it.

LISTS = {
    "items": numbered(["One"]),
    "facts": [["Label", "Value"]],
    "blocks": [{"type": "text", "text": "Ready"}],
    "table": [["Column"], ["Cell"]],
}
ROOMS = ("cases", "permits", "reviews", "enforcement", "office")
WORDINGS = [Wording(path) for room in ROOMS for path in sorted((Path(__file__).parents[2] / room).rglob("*.toml"))]
ENTRIES = [
    pytest.param(wording, kind, entry, id=kind)
    for wording in WORDINGS
    for kind, entry in tomllib.loads(wording.path.read_text("utf-8")).items()
    if kind != "shared"
]


@pytest.mark.parametrize(("wording", "kind", "entry"), ENTRIES)
def test_every_block_fills_and_cites_a_known_section(wording, kind, entry):
    specs = [spec for spec in entry["blocks"].values() if isinstance(spec, dict)]
    assert {key for spec in specs for key in spec} <= {*LISTS, "heading", "text", "callout", "when", "unless", "use"}
    facts = defaultdict(lambda: "fact", {spec[key]: LISTS[key] for spec in specs for key in LISTS if key in spec})
    off = {spec["unless"]: "" for spec in specs if "unless" in spec}
    names = dict.fromkeys(
        re.findall(r"\{(\w+)\}", str(entry)) + [spec["when"] for spec in specs if "when" in spec], "x"
    )
    for switches in ({}, off):
        text = wording(kind, **{**dict.fromkeys(off, "x"), **names, **facts, **switches})
        assert text.blocks
        assert not re.search(r"[{}]", text.title + plain_text(text.blocks))


def test_braces_in_what_a_user_typed_print_as_typed():
    typed = "{case} {§fees} {0} {missing} \\1 }{"
    text = say("message", case="SW-1", project=typed, sender="Olive", text=typed, files=None)
    assert text.title == f"New message on SW-1: {typed}"
    assert plain_text(text.blocks) == f"Olive wrote:\n\n{typed}"


def test_a_block_is_left_out_with_its_heading_when_it_has_nothing_to_say(tmp_path):
    path = tmp_path / "wording.toml"
    path.write_text(
        """
        [note]
        title = "Note"
        blocks.due = "Due {due}."
        blocks.empty = { heading = "Items", items = "items" }
        blocks.absent = "Also {extra}."
        blocks.late = { text = "Late.", when = "late" }
        blocks.timely = { text = "In time.", unless = "late" }
        """
    )
    text = Wording(path)("note", due=date(2027, 3, 4), items=[], extra=None, late=False)
    assert plain_text(text.blocks) == "Due March 4, 2027.\n\nIn time."


def test_a_fact_that_ends_in_a_period_ends_its_sentence_with_one(tmp_path):
    path = tmp_path / "wording.toml"
    path.write_text('[note]\ntitle = "Note"\nblocks.due = "Come at {at}. At {at}, pay {payee}."')
    text = Wording(path)("note", at="6:00 p.m.", payee="Sample Co.")
    assert plain_text(text.blocks) == "Come at 6:00 p.m. At 6:00 p.m., pay Sample Co."


def test_a_letter_escapes_user_text_and_is_frozen_when_issued(village):
    case = village.file(title="<b>Barn</b> & shed").case
    charge(village, case, 100)
    letter = account.send_invoice(case, **village.by(village.clerk))
    Office.objects.update(signer_name="Someone Else")
    assert "&lt;b&gt;Barn&lt;/b&gt; &amp; shed" in fresh(letter).html
    assert "Rita Reviewer" in fresh(letter).html


def test_a_long_address_keeps_its_name_and_zip_code_in_five_lines(village):
    case = village.file_on_paper().case
    address = "c/o Agent\nBuilding 2\nSuite 3\n4 Long Rd\nSampleton, WI 53000"
    parties.update(case.owner, details={"address": address}, **village.by(village.clerk))
    letter = invitations.print_claim_code(case, **village.by(village.clerk))
    assert letter.content["addressee"] == [
        "Olive Owner",
        "c/o Agent",
        "Building 2",
        "Suite 3, 4 Long Rd",
        "Sampleton, WI 53000",
    ]
