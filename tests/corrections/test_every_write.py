"""Every page that writes says how a mistake in it is put right. What they say stands in `writes/`."""

import inspect
import pkgutil
import re
from importlib import import_module

from portal.shared.corrections.kinds import corrections
from tests.corrections import writes
from tests.shared.test_every_url import VIEWS

AREAS = [import_module(f"{writes.__name__}.{each.name}") for each in pkgutil.iter_modules(writes.__path__)]
WRITES = {name: way for area in AREAS for name, way in area.WRITES.items()}
_TAKES_A_FORM = re.compile(r"\bact\(|\.is_sent\(|request\.POST|\"POST\"|require_POST")


def takes_a_form(view, seen=()):
    """By its own source, or that of the portal's functions that it names."""
    view = inspect.unwrap(view)
    if view in seen or not inspect.isfunction(view) or not view.__module__.startswith("portal."):
        return False
    source = inspect.getsource(view)
    named = (view.__globals__.get(name) for name in set(re.findall(r"(\w+)\(request", source)))
    return bool(_TAKES_A_FORM.search(source)) or any(takes_a_form(each, (*seen, view)) for each in named if each)


def test_every_page_that_writes_says_how_its_mistakes_are_put_right():
    writing = [name for name, view in VIEWS if takes_a_form(view)]
    assert {"payment", "tray", "note"} <= set(writing) and "case" not in writing
    assert sorted(set(writing) - set(WRITES)) == []


def test_each_way_of_putting_right_exists():
    urls = {name for name, _ in VIEWS}
    known = {"correct": corrections(), "page": urls}
    ways = {name: way.partition(":") for name, way in WRITES.items()}
    assert sorted(set(WRITES) - urls) == []
    assert [
        name for name, (how, _, what) in ways.items() if not (what.strip() if how == "none" else what in known[how])
    ] == []
