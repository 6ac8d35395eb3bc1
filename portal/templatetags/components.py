"""Markup that many pages repeat. It is built here because an include costs more, and these run in loops."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django import template
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from cases import formatting
from cases.models import Document

register = template.Library()


@register.simple_block_tag
def fact(content: str, label: str) -> str:
    """One row of a `<dl class="facts">`."""
    return format_html("<div><dt>{}</dt> <dd>{}</dd></div>", label, content)


@register.simple_tag
def columns(*labels: str, amounts: int = 0) -> str:
    """A table's headings, of which the last `amounts` stand over figures."""
    words = len(labels) - amounts
    return format_html(
        "<thead><tr>{}{}</tr></thead>",
        format_html_join("", '<th scope="col">{}</th> ', zip(labels[:words])),
        format_html_join("", '<th scope="col" class="amount">{}</th> ', zip(labels[words:])),
    )


@register.simple_tag(takes_context=True)
def list_tab(context: template.RequestContext, label: str, name: str) -> str:
    """A link to a sibling list that keeps the words being searched for."""
    path = reverse(name)
    words = context["filters"].chosen.get("q")
    current = mark_safe(' aria-current="page"') if path == context.request.path else ""
    return format_html('<a href="{}{}"{}>{}</a>', path, f"?{urlencode({'q': words})}" if words else "", current, label)


@register.filter
def links(records: Iterable[Any]) -> str:
    return format_html_join(", ", '<a href="{}">{}</a>', ((each.get_absolute_url(), each) for each in records))


@register.filter
def file_link(document: Document) -> str:
    about = filesizeformat(document.size)
    if document.pages:
        about = f"{formatting.count(document.pages, 'page')}, {about}{'' if document.shown_as else ', download only'}"
    target = mark_safe(' target="_blank"') if document.shown_as else ""
    link = format_html('<a href="{}"{}>{}</a>', document.get_absolute_url(), target, document.name)
    return format_html('{} <span class="quiet unbroken">{}</span>', link, about)
