from portal.shared.corrections.kinds import corrections
from tests.shared.visitor import Visitor


def correction_page(user, slug, row, *, mistake=False):
    return Visitor(user).open(corrections()[slug].path(row) + "?mistake" * mistake)


def correct(user, slug, row, *, mistake=False, reason="It was mistyped.", **typed):
    """Through the page and its preview. Returns the page that follows."""
    return correction_page(user, slug, row, mistake=mistake).preview(reason=reason, **typed).save()
