"""Stories on a real `manage.py serve`, started on an empty folder."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import made_once
from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.steps import fill_in, heading
from tests.village import PASSWORD

MANAGE = Path(__file__).parents[2] / "manage.py"


@pytest.fixture
def serve(tmp_path):
    """Starts the server, and returns the last link that it prints."""
    ours = ("STORMDESK_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}

    def start(*options):
        command = [sys.executable, MANAGE, "serve", "--port", "0", "--data", tmp_path / "data", *options]
        server = running.enter_context(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True))
        running.callback(server.terminate)
        said = ""
        for line in server.stdout:
            said += line
            if "Ctrl+C" in line:
                return re.findall(r"http://\S+", said)[-1]
        raise AssertionError(f"The server stopped. It said:\n{said}")

    with ExitStack() as running:
        yield start


@pytest.mark.slow
def test_the_demo_shows_a_deemed_approval(serve, open_browser, tmp_path, tmp_path_factory):
    shutil.copytree(made_once.demo(tmp_path_factory), tmp_path / "data")
    link = serve("--demo")
    page = open_browser(link)
    page.goto(link)
    check_accessible(page)
    name = re.search("“(.+)” is due", page.get_by_role("main").inner_text())[1]
    day_after = page.get_by_role("button", name="Skip to").get_attribute("value")
    for role in ("clerk", "inspector", "administrator", "reviewer"):
        page.goto(link)
        press(page, f"Sign in as the {role}")
        heading(page, "Today")
        assert len(page.get_by_role("main").inner_text().split()) < 400, f"The {role}'s Today is too long."
    running = page.get_by_role("listitem").filter(has_text=name)
    expect(running).to_contain_text(re.compile("received.*approved by law", re.IGNORECASE | re.DOTALL))

    page.get_by_label("Today is").fill(day_after)
    press(page, "Move forward")
    see(page, "Today is now")
    page.goto("/?rows=50")
    expect(running).to_contain_text("set its expiry date")
    check_accessible(page)

    follow(page, "Mail")
    notice = page.get_by_role("group").filter(has_text=re.compile(f"Time ran out: .*{re.escape(name)}")).first
    notice.get_by_text("Time ran out").first.click()
    check_accessible(page)
    notice.get_by_role("link").first.click()
    heading(page, name)
    follow(page, re.compile("is approved by law$"))
    see(page, "195-7F")


def test_the_first_run_sets_up_an_office(serve, open_browser):
    link = serve()
    page = open_browser(link)
    page.goto(link)
    check_accessible(page)
    person = {"Your name": "Fay First", "Your email address": "fay@sampleton.example", "Choose a password": PASSWORD}
    fill_in(page, {"Name of the office": "Village of Firstrun", **person})
    press(page, "Create the office")
    see(page, "Your office is ready.")
    heading(page, "Protect your backups")
    expect(page.get_by_role("banner")).to_contain_text("Village of Firstrun")
    check_accessible(page)
    follow(page, "Today")
    see(page, "Set-up is not finished")

    page.goto(link)
    heading(page, "This link no longer works")
