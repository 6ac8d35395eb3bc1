"""The drafted agreement on paper. The layout figures are those of Wis. Stat. 59.43(2m)."""

from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from PIL import Image
from pypdf import PdfReader

from cases import files
from cases.law import law
from permits.deed import drafting
from tests.bmps.steps import add_pond, drafted, recorded
from tests.cases.steps import refused
from tests.village import SUBDIVISION


@pytest.fixture
def case(village):
    case = village.file(**SUBDIVISION).case
    add_pond(village, case, design="Pool at 912.0 <b>& up")
    return case


def pages_of(agreement):
    with drafting.agreement_pdf(agreement) as file:
        return PdfReader(BytesIO(file.read())).pages


def words(pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def placed(page):
    """Each run of text, with where its baseline starts: inches from the left and from the top."""
    runs = []

    def note(text, outer, inner, *_):
        x, y = inner[4] * outer[0] + outer[4], inner[5] * outer[3] + outer[5]
        if text.strip():
            runs.append((text.strip(), x / 72, 11 - y / 72))

    page.extract_text(visitor_text=note)
    return runs


def store(village, name, content):
    return files.store(ContentFile(content), name=name, by=village.owner, now=village.now)


def test_the_draft_has_every_provision_and_leaves_the_register_its_spaces(village, case):
    pages = pages_of(drafted(village, case, owners=["Olive Owner", "Otto Owner"], responsible_name="Ridge HOA"))
    text, first = words(pages), placed(pages[0])

    for provision in law().lists["agreement_provisions"].values():
        assert f"{provision.title}." in text
    for expected in ("attorney to approve", "drafted by Edna Engineer", "Dredge to", "912.0 <b>& up", "Lot 1 of"):
        assert expected in text
    assert text.count("Acknowledged before me") == 4  # Two owners, the association and the Village.

    def top_of(start):
        return next(down for run, _, down in first if run.startswith(start))

    assert all((page.mediabox.width, page.mediabox.height) == (612, 792) for page in pages)
    assert min(down for page in pages for _, _, down in placed(page)) > 1
    assert not [run for run, across, down in first if down < 1.5 or (across > 4.4 and down < 4)]
    assert 0.5 < top_of("Stormwater") < 3
    assert 4 < top_of("Name and return") < top_of("MRTT 0336.011") - 1


def test_many_parcels_move_to_the_exhibit_and_maps_follow_on_letter_pages(village, case):
    picture = BytesIO()
    Image.new("RGB", (900, 400), "gray").save(picture, "PNG")
    maps = [village.upload("Survey sheet"), store(village, "map.png", picture.getvalue())]
    keys = [f"MRTT 0336.{lot:03}" for lot in range(12)]

    pages = pages_of(drafted(village, case, tax_keys=keys, maps=maps))

    assert "See Exhibit A" in words(pages[:1])
    assert all(key in words(pages) for key in keys)
    assert "Exhibit C" in words([pages[-2]]) and "Survey sheet" in words([pages[-2]])
    assert (len(pages[-1].images), pages[-1].mediabox.width) == (1, 612)


def test_an_exhibit_that_cannot_be_printed_is_refused_by_name(village, case):
    with refused("map.dwg cannot be printed", field="maps"):
        drafted(village, case, maps=[store(village, "map.dwg", b"AC1032")])


def test_an_addendum_names_the_recorded_agreement_and_only_what_it_adds(village, case):
    recorded(village, case)
    add_pond(village, case, name="Garden 2", kind="bioretention")
    text = words(pages_of(drafted(village, case)))
    assert "as document 4700001" in text and "Garden 2" in text and "Pond 1" not in text
