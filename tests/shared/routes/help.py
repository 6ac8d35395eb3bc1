from tests.shared.routes import EVERYONE, Route


def build(scene):
    """The manual needs no records."""


ROUTES = [Route("help", EVERYONE), Route("help_page", EVERYONE, "office", "first-day")]
