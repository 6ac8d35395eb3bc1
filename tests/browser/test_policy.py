"""Every browser test fails on a breach of the Content-Security-Policy. This shows that one would be noticed."""

from playwright.sync_api import expect


def test_a_script_or_style_that_got_into_a_page_would_not_run(visit, browser_errors):
    page = visit(None, "/fees/")
    planted = """<p id="planted" style="display: none" onclick="this.textContent = 'ran'">inert</p>"""
    page.locator("main").evaluate("(main, html) => main.insertAdjacentHTML('beforeend', html)", planted)
    page.locator("#planted").click()
    expect(page.locator("#planted")).to_have_text("inert")
    assert len(browser_errors) >= 2 and all("Content Security Policy" in each for each in browser_errors)
    browser_errors.clear()
