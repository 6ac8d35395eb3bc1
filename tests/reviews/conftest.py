import pytest

from demo.drawings import drawing


@pytest.fixture(scope="package", autouse=True)
def one_drawing_for_every_upload():
    """These tests tell files apart by their rows, and drawing each one afresh is slow."""
    sheet = drawing("other", project="Pole barn", owner="Olive Owner", revision=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tests.village.drawing", lambda *args, **details: sheet)
        yield
