"""Every kind of page against WCAG 2.1 AA, with its errors showing too.

Django's test client fetches the pages, so that no form changes anything, and the browser gets them from a shelf.
"""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from axe_playwright_python.base import AXE_FILE_PATH
from django.conf import settings
from django.template.loader import render_to_string

from demo.people import user_for
from tests.accessibility.touring import Fetched, client_of, fetch, linked_pages, listed_urls, the_demo
from tests.browser.conftest import PATIENCE_MS
from tests.browser.pages import DESKTOP, PHONE, audit, markup_of
from tests.pdf import samples

pytestmark = pytest.mark.slow

TEMPLATES = settings.STATIC_DIR.parent / "templates"
# Pages that only a story brings about. Each is audited there.
IN_A_STORY = {
    "accounts/enter_code.html",
    "accounts/recovery_codes.html",
    "applications/submitted.html",
    "backup/sheet.html",
    "applications/screening_answer.html",
}
# Pages for a moment that no link leads to, with what they show.
AT_ODD_MOMENTS = {
    "429.html": {"text": "Too many tries."},
    "shared/outage.html": {
        "title": "Not now",
        "text": "It is down.",
        "carried": [("a", "b")],
        "files": [("c", ["d.pdf"])],
    },
    "account/logout.html": {},
    "account/password_set.html": {},
    "enforcement/report_sent.html": {"number": "C-2027-0001"},
}

_UNRINGED = """() => {
  const kinds = new Map();
  for (const each of document.querySelectorAll("a[href], button, input, select, textarea, summary, [tabindex='0']")) {
    if (each.checkVisibility() && !each.disabled) kinds.set([each.tagName, each.type, each.className].join(), each);
  }
  const lacksRing = (each) => (each.focus(), each.matches(":focus") && getComputedStyle(each).outlineStyle === "none");
  return [...kinds.values()].filter(lacksRing).map((each) => `No focus ring: ${each.outerHTML.slice(0, 160)}`);
}"""


class Shelf(SimpleHTTPRequestHandler):
    """Serves the static files, axe, and one page at its own address."""

    url, content = "", b""

    def do_GET(self):
        if self.path != Shelf.url:
            self.path = self.path.removeprefix("/static")
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(Shelf.content)

    def translate_path(self, path):
        return str(AXE_FILE_PATH) if path == "/axe.js" else super().translate_path(path)

    def end_headers(self):
        self.send_header("Cache-Control", "no-store" if self.path == Shelf.url else "max-age=3600")
        super().end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def problems_in(chromium):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Shelf, directory=settings.STATIC_DIR))
    Thread(target=server.serve_forever, daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    context = chromium.new_context(base_url=address, viewport=PHONE, reduced_motion="reduce", service_workers="block")
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()

    def problems(url, content, *, is_new):
        """A page with nothing new has the frame and the wide layout of one that has been audited."""
        Shelf.url, Shelf.content = url, content
        page.goto(url)
        page.add_script_tag(url="/axe.js")  # From a URL, the browser compiles it only once.
        found = audit(page, "html" if is_new else "main")
        if b"error-summary" in content and not page.evaluate("document.activeElement.matches('.error-summary')"):
            found.append("The error summary does not take the focus.")
        found += page.evaluate(_UNRINGED)
        if is_new:
            page.set_viewport_size(DESKTOP)
            found += audit(page)
            page.set_viewport_size(PHONE)
        return found

    yield problems
    context.close()
    server.shutdown()
    server.server_close()


def every_page(tmp_path_factory):
    yield from listed_urls(with_errors=True)
    for name, context in AT_ODD_MOMENTS.items():
        yield Fetched(name, "/", "text/html", render_to_string(name, context).encode(), frozenset([name]))
    with the_demo(tmp_path_factory) as staff:
        files = {"document", "letter_pdf", "case_file", "public_case_file", "permit_plans", "approved_plans"}
        yield from linked_pages(staff, "/", "/demo/", skipping=files)
        yield from linked_pages(user_for("engineer"), "/my-cases/", skipping=files)
        yield fetch(client_of(user_for("engineer")), "/office/cases/")


def page_templates():
    """Those that make a whole page. The agreement's are only ever printed."""
    sources = {str(path.relative_to(TEMPLATES)): path.read_text("utf-8") for path in TEMPLATES.rglob("*.html")}
    return {name for name, source in sources.items() if "{% extends" in source and "/deed/" not in name}


def test_every_kind_of_page(db, problems_in, monkeypatch, tmp_path_factory):
    samples.leave_pdfs_blank(monkeypatch)
    wrong, names, templates, markup, audited = [], set(), set(), set(), 0
    for each in every_page(tmp_path_factory):
        if not each.is_page:
            continue
        # Each URL is audited once, and again whenever it shows a template or a kind of element that is new.
        own = markup_of(each.content.decode())
        is_new = not (own <= markup and each.templates <= templates)
        if is_new or each.name not in names:
            audited += 1
            wrong += [f"{each.url}: {found}" for found in problems_in(each.url, each.content, is_new=is_new)]
        names.add(each.name)
        templates |= each.templates
        markup |= own
    print(f"Audited {audited} pages, at {len(names)} URLs.")
    wrong += [f"No page showed {name}" for name in sorted(page_templates() - templates - IN_A_STORY)]
    assert not wrong, "\n".join(dict.fromkeys(wrong))


def test_the_audit_finds_what_it_looks_for(problems_in):
    page = b"""<html lang="en"><title>Bad</title><main><h1>Bad</h1><div class="error-summary"><a href="#gone">Gone</a>
    </div><input style="outline: 0; width: 400px"><p style="color: #bbb; font-size: 13px">Faint</p></main>"""
    found = "\n".join(problems_in("/bad/", page, is_new=True))
    expected = ("label:", "color-contrast:", "wider than", "No focus ring", "take the focus", "title does", "nowhere")
    assert [each for each in (*expected, "13.0 px") if each not in found] == []
