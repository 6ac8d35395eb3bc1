"""How a service says no. The message is written for the person who asked."""


class Refused(Exception):
    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


def require_text(text: str, message: str, *, field: str | None) -> None:
    if not text.strip():
        raise Refused(message, field=field)


class NotAllowed(Refused):
    """This person may not do this at all."""


class TryLater(Refused):
    """The fault is the portal's, and should pass."""


class NeedsConfirmation(Refused):
    """The action is lawful but has a consequence that the person must see first."""


def ask_once(*doubts: str, confirmed: bool) -> None:
    """All together, since one box confirms them. An empty one is no doubt."""
    if any(doubts) and not confirmed:
        raise NeedsConfirmation(" ".join(filter(None, doubts)))
