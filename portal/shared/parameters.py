"""Reading what an address or a hidden field carries, which anyone can have changed."""

from django.utils.http import url_has_allowed_host_and_scheme


def whole_number(text: str, *, digits: int = 17) -> int | None:
    """By default, no longer than a database's key can be."""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= digits else None


def own_path(wanted: str, otherwise: str) -> str:
    """Never a way to another site."""
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else otherwise
