"""Chromium and a live server. Every test here gets the `browser` marker; test_determinations.py is a short one."""

import os
import shutil
from pathlib import Path

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import connections
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.browser import keyboard
from tests.browser.pages import DESKTOP, PHONE

# The main job, and the scripts that guard what people type. The other stories are marked slow.
IN_THE_QUICK_RUN = {"test_main_job", "test_drafts", "test_field_log", "test_outage", "test_policy"}
PATIENCE_MS = 60_000
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"]
OFFLINE += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]
# Chromium heeds only the last --disable-features, so this repeats those of Playwright's that matter here.
UNWANTED = "RenderDocument,InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,AutofillServerCommunication"
PLAYWRIGHTS = (
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)
THRIFTY = ["--disable-gpu", f"--disable-features={UNWANTED},{PLAYWRIGHTS}"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)
            if item.path.stem not in IN_THE_QUICK_RUN:
                item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="package")
def playwright():
    """Playwright keeps an event loop running, which Django takes for async code. Both end with this folder's tests."""
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as running:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield running
        connections.close_all()


def launch(playwright, *, whole=False):
    """The headless shell takes a third of the processor time, but only the whole browser shows PDFs."""
    on_path = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    shell = None if whole else shutil.which("chromium-headless-shell")
    program = shell or os.environ.get("CHROMIUM") or next(filter(None, on_path), None)
    if not program:
        pytest.fail("Install Chromium, or name it in the CHROMIUM environment variable.")
    return playwright.chromium.launch(executable_path=program, args=[*OFFLINE, *THRIFTY])


@pytest.fixture(scope="package")
def chromium(playwright):
    with launch(playwright) as browser:
        yield browser


@pytest.fixture
def browser_errors():
    """Script errors, CSP violations and server errors. A test that causes one on purpose clears the list."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_browser(chromium, browser_errors):
    """`open_browser(base_url)` is a page in a browser of its own, with no cookies."""
    contexts = []

    def on_console(message):
        # Chromium also logs a page that is itself a refusal, which is for the test to judge.
        refusal = "status of 4" in message.text and message.page and message.location["url"] == message.page.url
        icon_for_a_pdf = message.location["url"].endswith("/favicon.ico")
        if message.type == "error" and not (refusal or icon_for_a_pdf):
            browser_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(base_url, *, phone=False, keys_only=False, **options):
        screen = {"viewport": PHONE, "has_touch": True} if phone else {"viewport": DESKTOP}
        context = chromium.new_context(base_url=base_url, **{**screen, "reduced_motion": "reduce", **options})
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", on_console)
        context.on("weberror", lambda error: browser_errors.append(str(error.error)))
        page = context.new_page()
        if keys_only:
            keyboard.take_away_the_pointer(page)
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def village(chromium, live_village, live_server):
    """The village behind the live server, so `village.go_to` moves the server's day. Its address is public."""
    cache.clear()  # Sign-in limits are kept in a table that is not emptied between tests.
    return live_village


@pytest.fixture
def visit(village, live_server, open_browser):
    """`visit(user, path, phone=True)` is a page at that path, signed in. With no user it is a visitor's."""

    def visit_as(user=None, path="/", **options):
        page = open_browser(live_server.url, **options)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        page.goto(path)
        return page

    return visit_as
