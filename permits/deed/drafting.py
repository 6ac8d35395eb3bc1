"""The portal's own agreement, addendum and modification. Never call the PDF functions inside a transaction."""

import hashlib
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.template.loader import render_to_string

from cases.formatting import lines
from cases.law import law
from cases.letters.wording import Text, Wording
from cases.models import Document, Office
from cases.pdf.render import render_pdf
from permits.deed.exhibits import fill_sheets, sheet_count
from permits.letters.agreements import register_of_deeds
from permits.models.bmps import Agreement, Modification, Practice

_KEYS_ON_FIRST_PAGE = 2
_BLANK = "_" * 28
_say = Wording(Path(__file__).with_name("terms.toml"))


def missing_from(agreement: Agreement) -> list[str]:
    """What the draft needs before it is worth a review."""
    needed = {
        "the owners": agreement.owners,
        "the tax keys": agreement.tax_keys,
        "the legal description": agreement.legal_description,
        "who maintains the practices": agreement.responsible_name and agreement.responsible_address,
        "who drafted it": agreement.drafted_by,
        "the return address": agreement.return_to,
    }
    if agreement.adds_to_id:
        needed["a new practice or a change"] = agreement.other_terms or agreement.covered().exists()
    else:
        needed["at least one practice"] = agreement.covered().exists()
    return [name for name, given in needed.items() if not given]


def agreement_html(agreement: Agreement) -> str:
    exhibits = [("C", "Survey map", agreement.maps.all()), ("D", "Drawings", agreement.drawings.all())]
    sheets = [
        {"exhibit": letter, "title": title, "file": document.sha256}
        for letter, title, documents in exhibits
        for document in documents
        for _ in range(sheet_count(document))
    ]
    practices = list(agreement.covered())
    if agreement.adds_to:
        changes = {"other_terms": agreement.other_terms or None, "practices": practices, "sheets": sheets}
        terms = _say("addendum_terms", **_responsible(agreement), **changes)
    else:
        divided = agreement.land_division
        terms = _say("agreement_terms", **_responsible(agreement), outlots=divided, land_division=divided)
    context = {
        "terms": _numbered(terms),
        "practices": practices,
        "original": agreement.adds_to.recording if agreement.adds_to else None,
        "has_maps": any(sheet["exhibit"] == "C" for sheet in sheets),
        "has_drawings": any(sheet["exhibit"] == "D" for sheet in sheets),
        "sheets": sheets,
        "case": agreement.case,
    }
    return _html("agreement", agreement, **context)


def digest_of(agreement: Agreement) -> str:
    return hashlib.sha256(agreement_html(agreement).encode()).hexdigest()


def agreement_pdf(agreement: Agreement) -> IO[bytes]:
    """A temporary file, since an exhibit may be a large plan. Closing it deletes it."""
    exhibits: list[Document] = [*agreement.maps.all(), *agreement.drawings.all()]
    with ExitStack() as unless_it_fails:
        file = unless_it_fails.enter_context(tempfile.TemporaryFile())
        fill_sheets(render_pdf(agreement_html(agreement)), exhibits, file)
        unless_it_fails.pop_all()
    file.seek(0)
    return file


def sample_html() -> str:
    """The blank form that the Village must offer (195-12C(1)), with the schedule for every type of practice."""
    kinds = [Practice(kind=key, name=entry.title) for key, entry in law().lists["practice_kinds"].items()]
    terms = _say("agreement_terms", **_responsible(Agreement()), outlots=True, land_division=False)
    return _html("agreement", Agreement(), terms=_numbered(terms), practices=kinds, blank=True)


def modification_pdf(modification: Modification) -> bytes:
    agreement = modification.agreement
    context = {"modification": modification, "original": agreement.recording, "case": agreement.case}
    return render_pdf(_html("modification", agreement, **context))


def _responsible(agreement: Agreement) -> dict[str, str]:
    address = ", ".join(lines(agreement.responsible_address))
    return {"responsible_name": agreement.responsible_name or _BLANK, "responsible_address": address or _BLANK}


def _numbered(terms: Text) -> list[list[str]]:
    found = []
    for block in terms.blocks:
        if "heading" in block:
            found.append([block["heading"], block["text"]])
        else:
            found[-1][1] += f" {block['text']}"
    return found


def _html(template: str, agreement: Agreement, **context: Any) -> str:
    office, keys = Office.load(), agreement.tax_keys
    separate = agreement.responsible_name and agreement.responsible_name not in agreement.owners
    shared = {
        "agreement": agreement,
        "village": office.display_name,
        "village_address": lines(office.address),
        "demo": office.is_demo,
        "chapter": law().chapter,
        "register": register_of_deeds(),
        "county": law().lists["recording_offices"]["deeds"].title,
        "notice_days": law().figures["modification_notice"],
        "parcel_line": ", ".join(keys) if len(keys) <= _KEYS_ON_FIRST_PAGE else "See Exhibit A",
        "signers": [
            *(("Owner", name) for name in agreement.owners or [""]),
            *([("Responsible Party", agreement.responsible_name)] if separate else []),
        ],
    }
    return render_to_string(f"bmps/deed/{template}.html", {**shared, **context})
