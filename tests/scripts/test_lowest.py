"""The run at the lowest versions proves the bounds only while these agree."""

import tomllib

from launch import ROOT, lowest
from packaging.requirements import Requirement
from packaging.version import Version

DECLARED = list(
    map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"])
)


def pins(name):
    return [
        (each.name, Version(next(iter(each.specifier)).version))
        for each in map(Requirement, (ROOT / name).read_text().splitlines())
    ]


def test_each_lower_bound_is_the_version_that_is_tested():
    bounds = [(each.name, Version(s.version)) for each in DECLARED for s in each.specifier if s.operator == ">="]
    assert len(bounds) == len(DECLARED)
    assert set(bounds) - set(pins("requirements-lowest.txt")) == set()


def test_the_usual_pins_are_within_the_bounds():
    usual = pins("requirements.txt")
    assert [each for each in DECLARED if not any(n == each.name and v in each.specifier for n, v in usual)] == []


def test_each_dependency_names_tests_that_exist():
    assert set(lowest.TESTS) == {each.name for each in DECLARED if not each.marker}
    assert all(lowest.TESTS.values())
    for path, _, name in (test.partition("::") for test in lowest.selection()):
        assert f"def {name}" in (ROOT / path).read_text("utf-8"), name
