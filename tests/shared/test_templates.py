from django.conf import settings
from django.template.loader import get_template

FOLDER = settings.STATIC_DIR.parent / "templates"


def test_every_template_compiles():
    """A tag or library that has been renamed would otherwise fail only when somebody opens that page."""
    names = [path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.html")]
    assert names and [get_template(name).origin.template_name for name in names] == names
