import pytest


@pytest.fixture(autouse=True)
def _database(db):
    """Even filling in a wording file asks the database whether the office has edited it."""
