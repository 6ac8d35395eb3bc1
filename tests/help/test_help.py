"""The manual as the portal serves it, and the Help link of every page."""

import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.urls import URLResolver, get_resolver

from cases.law import law
from portal.help import links, manual

ROOT = Path(__file__).parents[2]
SOURCES = sorted(path for part in ("applicants", "office") for path in (ROOT / "docs" / part).glob("*.md"))


def views(patterns=None):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(each, URLResolver):
            yield from () if each.namespace == "api" else views(each.url_patterns)
        else:
            yield each.name, each.callback.__module__


def addresses():
    pages = manual.pages(law()).values()
    return {page.url for page in pages} | {f"{page.url}#{anchor}" for page in pages for anchor in page.sections}


def help_link(client, url):
    return re.search(r'class="help-link"\s+href="([^"]+)"', client.get(url).text)[1]


@pytest.fixture(params=[None, ROOT / "docs/exampleton.toml"], ids=["merton", "exampleton"])
def either_town(request, db, settings):
    settings.TOWN_PARAMETERS = request.param


def test_every_pages_link_leads_to_a_real_section(either_town):
    real, wrong = addresses(), []
    for name, module in views():
        if module.startswith(("portal.help.", "demo.")):  # These lead to the table of contents.
            continue
        for staff in (False, True):
            section = links.section_for(name, module, staff=staff)
            if not section or manual.address_of(section) not in real:
                wrong.append((name, module, section))
    assert wrong == []
    assert set(links.BY_NAME) - {name for name, _ in views()} == set()


def test_every_page_is_served_and_its_links_and_pictures_lead_somewhere(either_town):
    pages = manual.pages(law())
    assert sorted(pages) == sorted(f"{path.parent.name}/{path.stem}" for path in SOURCES)
    found = {url for page in pages.values() for url in re.findall(r'(?:href|src)="([^"]+)"', page.body)}
    pictures = found - addresses()
    assert pictures and [url for url in pictures if not finders.find(url.removeprefix("/static/"))] == []
    assert [name for name, page in pages.items() if re.search(r"\*\*|\|", page.body)] == []  # Tables are not drawn.


def test_whatever_the_manual_puts_in_bold_is_on_some_screen():
    rooms = ("templates/**/*.html", "portal/**/*.py", "office/**/*.py", "reviews/models/*.py")
    files = [path for pattern in rooms for path in ROOT.glob(pattern)]
    screens = " ".join(" ".join(path.read_text("utf-8") for path in files).split())
    bold = {" ".join(each.split()) for path in SOURCES for each in path.read_text("utf-8").split("**")[1::2]}
    assert len(bold) > 50 and sorted(each for each in bold if each not in screens) == []


def test_the_link_depends_on_who_reads_the_page(village, client):
    fees = f"/cases/{village.file().case.number}/account/"
    assert help_link(client, "/") == "/help/applicants/applying/"
    assert help_link(client, "/no-such-page/") == "/help/"
    client.force_login(village.clerk)
    assert help_link(client, fees) == "/help/office/fees/"
    assert "Your first day" in client.get("/help/").text

    client.force_login(village.owner)
    assert "Your first day" not in client.get("/help/").text
    village.owner.set_roles(["clerk"])
    village.owner.save()
    client.force_login(village.owner)
    assert help_link(client, fees) == "/help/applicants/following/#pay-the-fee"


def test_another_town_reads_its_own_words(village, client, settings):
    assert "Village inspection" in client.get("/help/office/construction/").text
    settings.TOWN_PARAMETERS = ROOT / "docs/exampleton.toml"
    assert "Town inspection" in client.get("/help/office/construction/").text
    everything = " ".join(page.title + page.body for page in manual.pages(law()).values())
    assert re.findall(r"Village|Merton|Waukesha|195-", everything) == []


def test_the_rest_of_the_manual_is_not_served(village, client):
    assert client.get("/help/server/running/").status_code == 404
    assert client.get("/help/office/nothing/").status_code == 404
