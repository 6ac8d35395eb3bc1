"""One-time secrets for links and printed codes. Only their digests are stored."""

import hashlib
import re
import secrets

_UNMISTAKABLE = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"


def link_token() -> str:
    return secrets.token_hex(20)


def printed_code() -> str:
    return "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(3))


def digest(token: str) -> str:
    """The same however a printed code is cased, spaced or hyphenated."""
    return hashlib.sha256(re.sub(r"[^A-Z0-9]", "", token.upper()).encode()).hexdigest()
