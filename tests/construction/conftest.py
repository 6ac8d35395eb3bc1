import pytest

from tests.construction.steps import working


@pytest.fixture
def permit(village):
    return working(village)
