"""What a person does on any page, by the words they can see."""

import re
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.browser import keyboard

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 320, "height": 640}

_AUDIT = Path(__file__).with_name("audit.js").read_text("utf-8")
_TAG = re.compile(r'<([a-z][\w-]*)(?:[^>]*?\sclass="([^"]*)")?')
_audited = set()


def activate(control, key="Enter"):
    if keyboard.is_all_they_have(control.page):
        keyboard.reach(control)
        control.press(key)
    else:
        control.click()
    control.page.wait_for_load_state()


def type_in(box, text):
    if keyboard.is_all_they_have(box.page):
        keyboard.reach(box)
        box.page.keyboard.press("ControlOrMeta+A")
        box.page.keyboard.insert_text(text)
    else:
        box.fill(text)


def set_checked(box, checked=True):
    if not keyboard.is_all_they_have(box.page):
        box.set_checked(checked)
        return
    keyboard.reach(box)
    if box.is_checked() != checked:
        box.page.keyboard.press("Space")
    expect(box).to_be_checked(checked=checked)


def follow(page, link):
    """Follows the first link with exactly these words, or that matches this pattern."""
    activate(page.get_by_role("link", name=link, exact=True).first)


def press(page, button):
    activate(page.get_by_role("button", name=button, exact=True))


def see(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def send_letter(page, button, *, saying=None):
    """From a filled-in form: previews the letter, reads it, and sends it with this button."""
    press(page, "Preview the letter")
    see(page, "Nothing has been sent or recorded yet.")
    if saying:
        expect(page.locator(".paper").filter(has_text=saying).first).to_be_visible()
    press(page, button)


def markup_of(html):
    """The kinds of element in a page. Two pages with the same kinds differ only in their words."""
    return set(_TAG.findall(html))


def audit(page, within="html"):
    """What axe finds against WCAG 2.1 AA, sideways scrolling, small text, and faults in the title and error summary."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(_AUDIT, within)


def check_accessible(page):
    """For a state that a story has brought about. One like it, at the same width, is audited only once in a run."""
    page.wait_for_load_state()
    kind = re.sub(r"^\w+://[^/]+|\d+|[?#].*", "", page.url), page.viewport_size["width"]
    markup = {(kind, each) for each in markup_of(page.content())}
    if not markup <= _audited:
        problems = audit(page)
        assert not problems, "\n".join([page.url, *problems])
        _audited.update(markup)
