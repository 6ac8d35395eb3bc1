"""The portal's own agreement, addendum and modification. Never call the PDF functions inside a transaction."""

import hashlib
from typing import Any

from django.template.loader import render_to_string

from cases.law import law
from cases.models import Document, Office
from cases.pdf.render import render_pdf
from cases.words import lines
from permits.deed.exhibits import fill_sheets, sheet_count
from permits.letters.agreements import register_of_deeds
from permits.models.practices import Agreement, Modification, Practice

_KEYS_ON_FIRST_PAGE = 2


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
    context = {
        "practices": list(agreement.covered()),
        "original": agreement.adds_to.recording if agreement.adds_to else None,
        "has_maps": any(sheet["exhibit"] == "C" for sheet in sheets),
        "has_drawings": any(sheet["exhibit"] == "D" for sheet in sheets),
        "sheets": sheets,
        "case": agreement.case,
    }
    return _html("agreement", agreement, **context)


def digest_of(agreement: Agreement) -> str:
    return hashlib.sha256(agreement_html(agreement).encode()).hexdigest()


def agreement_pdf(agreement: Agreement) -> bytes:
    exhibits: list[Document] = [*agreement.maps.all(), *agreement.drawings.all()]
    return fill_sheets(render_pdf(agreement_html(agreement)), exhibits)


def sample_html() -> str:
    """The blank form that the Village must offer (195-12C(1)), with the schedule for every type of practice."""
    kinds = [Practice(kind=key, name=entry.title) for key, entry in law().lists["practice_kinds"].items()]
    return _html("agreement", Agreement(), practices=kinds, blank=True)


def modification_pdf(modification: Modification) -> bytes:
    agreement = modification.agreement
    context = {"modification": modification, "original": agreement.recording, "case": agreement.case}
    return render_pdf(_html("modification", agreement, **context))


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
        "least_access": law().figures["access_easement"],
        "notice_days": law().figures["modification_notice"],
        "parcel_line": ", ".join(keys) if len(keys) <= _KEYS_ON_FIRST_PAGE else "See Exhibit A",
        "signers": [
            *(("Owner", name) for name in agreement.owners or [""]),
            *([("Responsible Party", agreement.responsible_name)] if separate else []),
        ],
    }
    return render_to_string(f"practices/deed/{template}.html", {**shared, **context})
