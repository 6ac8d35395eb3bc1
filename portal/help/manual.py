"""Reads the manual's pages, in this town's words, with their links and pictures pointing into the portal."""

import posixpath
import re
from dataclasses import dataclass
from functools import cache

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token
from PIL import Image

from ordinance.law import Law

APPLICANTS, OFFICE = "applicants", "office"

_LISTED = re.compile(rf"\]\(((?:{APPLICANTS}|{OFFICE})/[\w-]+)\.md\)")
_MARKDOWN = MarkdownIt("commonmark", {"html": False})


@dataclass(frozen=True)
class Page:
    name: str  # Such as "office/letters".
    title: str
    sections: dict[str, str]  # Headings by their anchors.
    body: SafeString

    @property
    def part(self) -> str:
        return self.name.partition("/")[0]

    @property
    def url(self) -> str:
        return address_of(self.name)


def address_of(place: str) -> str:
    """From "office/letters" or "office/letters#print-the-tray"."""
    name, mark, anchor = place.partition("#")
    return reverse("help_page", args=name.split("/")) + mark + anchor


@cache
def pages(town: Law) -> dict[str, Page]:
    """In the order of the manual's own table of contents."""
    return {name: _read(name, town) for name in _LISTED.findall(_source("README"))}


def _source(name: str) -> str:
    return (settings.MANUAL_DIR / f"{name}.md").read_text("utf-8")


def _read(name: str, town: Law) -> Page:
    _, title, _, *tokens = _MARKDOWN.parse(town.localized(_source(name)))
    sections = {}
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = tokens[place + 1].content
            token.attrs["id"] = anchor = slugify(heading)
            sections[anchor] = heading
        if token.children:
            token.children = [each for child in token.children for each in _in_portal(child, name)]
    return Page(name, title.content, sections, mark_safe(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})))


def _in_portal(token: Token, name: str) -> list[Token]:
    if token.type == "link_open":
        file, mark, anchor = str(token.attrs["href"]).partition("#")
        target = posixpath.normpath(f"{name}/../{file}").removesuffix(".md") if file else name
        token.attrs["href"] = address_of(target + mark + anchor)
    elif token.type == "image":
        file = posixpath.basename(str(token.attrs["src"]))
        url = static(f"manual/{file}")
        # With its size given, a picture that loads late does not push the linked section off the screen.
        with Image.open(settings.MANUAL_DIR / "images" / file) as picture:
            token.attrs.update(src=url, width=picture.width, height=picture.height)
        # It links to itself, since a phone shows it too small to read.
        return [Token("link_open", "a", 1, attrs={"href": url}), token, Token("link_close", "a", -1)]
    return [token]
