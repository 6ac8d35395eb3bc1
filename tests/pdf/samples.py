"""A made-up letter, and ways to look inside a PDF."""

from dataclasses import dataclass
from io import BytesIO
from typing import Any

from pypdf import PageObject, PdfReader, PdfWriter

from cases.pdf.render import Rendered

OFFICE = {
    "name": "Village of Alder Prairie",
    "department": "Department of Public Works",
    "address": ["100 Village Hall Drive", "Alder Prairie, WI 53000"],
    "phone": "(262) 555-0142",
    "email": "stormwater@alderprairie.example",
    "web": "alderprairie.example",
}
ADDRESSEE = ["Łukasz Peña", "c/o Linh Nguyễn", "Heron Ridge Homes LLC", "W204 N5120 Quarry Road", "Oakmere, WI 53001"]
NAMES = [
    "王秀英", "陳美麗", "さとう ユキ", "김민준", "प्रिया शर्मा", "অমিত দাস", "ਹਰਪ੍ਰੀਤ ਕੌਰ", "હર્ષ પટેલ", "முருகன்", "శ్రీనివాస్",
    "ಲಕ್ಷ್ಮಿ", "അനിൽ", "ସୁନୀତା", "නිමල්", "สมชาย ใจดี", "ສົມພອນ", "សុខា", "အောင်", "བསྟན་འཛིན", "محمد علي", "שרה כהן", "Արամ",
    "ნინო", "አበበ", "ᏣᎳᎩ", "ᐊᓂᔑᓈᐯ", "𖬖𖬲𖬝", "Kɔfi Ɛsi",
]  # fmt: skip
TAX_KEYS = [f"APV-0123-456-{number:03}" for number in range(14)]
LONG_URL = "https://plans.example/" + "a1b2c3d4e5" * 15 + "plan.pdf"


def letter(**changes: Any) -> dict[str, Any]:
    return {
        "title": "Request for more information",
        "case_number": "SW-2027-0042",
        "date": "March 1, 2027",
        "office": OFFICE,
        "addressee": ADDRESSEE,
        "regarding": [["Project", "Heron Ridge, phase 2"]],
        "salutation": "Dear Applicant:",
        "closing": "Sincerely,",
        "blocks": [{"type": "text", "text": "We have reviewed your application."}],
        "signer": {"name": "Dana Whitlock", "title": "Village Engineer"},
        "copies": ["Wisconsin Department of Natural Resources"],
        "demo": False,
    } | changes


def every_block(text: str) -> list[dict[str, Any]]:
    return [
        {"type": "text", "heading": "What we found", "text": text},
        {"type": "callout", "text": text},
        {"type": "items", "items": [{"number": "1", "title": "Silt fence", "text": text, "note": "195-9C(4)"}]},
        {"type": "facts", "rows": [["Where", text]]},
        {"type": "table", "columns": ["Item", "Detail", "Amount"], "rows": [["Review fee", text, "$1,250.00"]]},
        {"type": "fields", "rows": [[text, 2]]},
        {"type": "boxes", "items": [text]},
    ]


@dataclass(frozen=True)
class Run:
    """A piece of text, and where its baseline starts in inches from the top left of the page."""

    text: str
    left: float
    top: float


def pages(pdf: bytes) -> list[PageObject]:
    return list(PdfReader(BytesIO(pdf)).pages)


def words(page: PageObject) -> str:
    return " ".join(page.extract_text().split())


def runs(page: PageObject) -> list[Run]:
    found = []

    def visit(text: str, cm: list[float], tm: list[float], *font: Any) -> None:
        x = tm[4] * cm[0] + tm[5] * cm[2] + cm[4]
        y = tm[4] * cm[1] + tm[5] * cm[3] + cm[5]
        if text.strip():
            found.append(Run(text.strip(), x / 72, (page.mediabox.height - y) / 72))

    page.extract_text(visitor_text=visit)
    return found


def blank(count: int = 1, width: float = 612, height: float = 792) -> PdfWriter:
    writer = PdfWriter()
    for _ in range(count):
        writer.add_blank_page(width, height)
    return writer


def saved(writer: PdfWriter) -> BytesIO:
    file = BytesIO()
    writer.write(file)
    file.seek(0)
    return file


def leave_pdfs_blank(monkeypatch: Any) -> None:
    """For a test that passes many PDFs and reads none."""
    page = Rendered(saved(blank()).read(), 1)
    for module in ("cases.pdf.render", "cases.letters.printing"):
        monkeypatch.setattr(f"{module}.render", lambda html, **options: page)
    # Or a blank sample would stay cached for the tests that follow.
    monkeypatch.setattr("portal.bmps.agreement._sample_pdf", lambda html: page.content)
