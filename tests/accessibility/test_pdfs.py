"""Every PDF that the portal makes, against veraPDF's PDF/UA-1 profile."""

import json
import subprocess
from datetime import date
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from PIL import Image

from cases import clock, files
from cases.letters.layout import Recipient, lay_out
from cases.letters.rewording import catalog
from cases.letters.wording import sample
from cases.models import Letter
from cases.pdf.render import letter_html, render_pdf
from enforcement.models import Violation
from office.letters.deliveries import print_run, tray
from office.reports.catalog import REPORTS
from permits.deed import drafting
from permits.models.bmps import Agreement, Modification
from permits.models.construction import Inspection
from reviews.letters.design import attachment
from reviews.models.design import DesignSummary
from tests.accessibility.touring import client_of, fetch, listed_urls, the_demo
from tests.pdf import samples

pytestmark = pytest.mark.slow
UPLOADS = {"document", "appeal_attachment"}  # Served as they were filed.


def failures(pdfs, folder):
    """The clauses that each fails, from one run, since veraPDF is slow to start."""
    for name, pdf in pdfs.items():
        (folder / f"{name}.pdf").write_bytes(pdf)
    run = subprocess.run(["verapdf", "--flavour", "ua1", "--format", "json", folder], capture_output=True, check=False)
    found = {}
    for job in json.loads(run.stdout)["report"]["jobs"]:
        [result] = job["validationResult"]
        rules = result["details"]["ruleSummaries"]
        name = job["itemDetails"]["name"].rpartition("/")[2].removesuffix(".pdf")
        found[name] = [f"{rule['clause']}: {rule['description']}" for rule in rules]
        assert result["compliant"] == (not rules)
    assert found.keys() == pdfs.keys()
    return {name: clauses for name, clauses in found.items() if clauses}


def letters():
    """The demo's newest letter of each kind. A kind that it lacks is made from its wording, with every block."""
    real = {letter.kind: letter.html for letter in Letter.objects.order_by("pk")}
    case, day = Letter.objects.earliest("pk").case, date(2027, 3, 1)
    reader = Recipient(samples.ADDRESSEE[0], samples.ADDRESSEE)
    for kind, entry in catalog().items():
        if kind not in real and not (entry.is_email or entry.is_piece):
            yield f"sample {kind}", letter_html(lay_out(sample(entry, {}, today=day), case=case, dated=day, to=reader))
    yield from ((f"letter {kind}", html) for kind, html in real.items())
    charted = letter_html(samples.letter(blocks=attachment(DesignSummary.objects.earliest("pk"))))
    assert "image/svg+xml" in charted
    yield "letter with charts", charted
    yield "letter in other scripts", letter_html(samples.letter(blocks=samples.every_block(", ".join(samples.NAMES))))
    # Lists, tables and single rows that run over the end of a page.
    yield "long letter", letter_html(samples.letter(blocks=samples.every_block("Mend the silt fence. " * 300)))


def handouts(staff):
    """What needs more than a plain link, or more records than the list of URLs has."""
    client, inspected = client_of(staff), Inspection.objects.exclude(photos=None).earliest("pk").case
    for key, report in REPORTS.items():
        if report.prints:
            yield f"report {key}", fetch(client, reverse("office_report", args=[key]) + "?as=pdf").content
    yield "assurances held", fetch(client, reverse("assurances_held") + "?as=pdf").content
    yield "log", fetch(client, reverse("export_site_log", args=[inspected.number]), posting={}).content
    yield (
        "full case file",
        fetch(client, reverse("case_file", args=[Violation.objects.latest("pk").case.number])).content,
    )
    yield "print run", print_run(list(tray(staff)), both_sides=True, actor=staff, now=clock.now()).pdf
    yield "modification", drafting.modification_pdf(Modification.objects.earliest("pk"))

    agreement, picture = Agreement.objects.exclude(legal_description="").earliest("pk"), BytesIO()
    yield "agreement", drafting.agreement_pdf(agreement).read()
    Image.new("RGB", (300, 200), "green").save(picture, "PNG")
    agreement.maps.add(files.store(ContentFile(picture.getvalue()), name="Survey.png", by=staff, now=clock.now()))
    yield "agreement with a map", drafting.agreement_pdf(agreement).read()


def test_every_pdf_that_we_make_is_pdf_ua(db, tmp_path, tmp_path_factory):
    served = (each for each in listed_urls(with_errors=False) if each.name not in UPLOADS)
    pdfs = {f"url {each.name}": each.content for each in served if each.media_type == files.PDF}
    assert {"url blank_form", "url placard", "url stop_work_placard", "url case_file"} <= pdfs.keys()
    with the_demo(tmp_path_factory) as staff:
        pdfs |= {name: render_pdf(html) for name, html in letters()}
        pdfs |= dict(handouts(staff))
    pdfs["untagged"] = render_pdf(letter_html(samples.letter()), tagged=False)

    found = failures(pdfs, tmp_path)

    assert found.pop("untagged"), "veraPDF must be able to fail"
    assert not found, json.dumps(found, indent=1)
