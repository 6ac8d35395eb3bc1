import pytest

from tests.enforcement import steps
from tests.permits.steps import secured


@pytest.fixture
def permit(village):
    """The pole barn's, secured by $5,000 in cash."""
    return secured(village)


@pytest.fixture
def violation(village, permit):
    return steps.violation_on(village, permit.case)
