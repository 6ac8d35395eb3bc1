from io import BytesIO

import pytest

from cases.pdf.examine import examine
from demo.drawings import KINDS, drawing
from tests.pdf.samples import pages, words


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("project", ["Heron Ridge (phase 2)", "Dental clinic"])
def test_every_page_names_its_project_and_says_it_is_made_up(kind, project):
    pdf = drawing(kind, project=project, owner="Łucja Peña Nguyễn")

    assert examine(BytesIO(pdf)).safe_to_show
    for text in map(words, pages(pdf)):
        assert "MADE-UP EXAMPLE" in text
        assert project in text
        assert "Lucja Peña Nguyen" in text


@pytest.mark.parametrize("kind", KINDS)
def test_a_drawing_changes_only_when_it_is_revised(kind):
    first, again, revised = (drawing(kind, project="Heron Ridge", owner="A. Owner", revision=n) for n in (0, 0, 1))

    assert first == again != revised
