"""What a person does on any page, by the words they can see."""

from functools import cache

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 320, "height": 640}
WCAG_21_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"], "iframes": False}

_axe = cache(Axe)


def follow(page, link):
    """Follows the first link with exactly these words, or that matches this pattern."""
    page.get_by_role("link", name=link, exact=True).first.click()
    page.wait_for_load_state()


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    page.wait_for_load_state()


def see(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def send_letter(page, button, *, saying=None):
    """From a filled-in form: previews the letter, reads it, and sends it with this button."""
    press(page, "Preview the letter")
    see(page, "Nothing has been sent or recorded yet.")
    if saying:
        expect(page.locator(".paper").filter(has_text=saying).first).to_be_visible()
    press(page, button)


def check_accessible(page):
    """No breach of WCAG 2.1 AA that axe can find, and no sideways scrolling at the page's width."""
    page.wait_for_load_state()
    violations = _axe().run(page, options=WCAG_21_AA).response["violations"]
    found = [f"{rule['id']}: {node['html'][:200]}" for rule in violations for node in rule["nodes"]]
    assert not found, "\n".join([page.url, *found])
    too_wide = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert too_wide <= 0, f"{page.url} is {too_wide} px wider than the screen"
