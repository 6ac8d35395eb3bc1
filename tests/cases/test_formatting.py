import pytest

from cases.formatting import sentence


@pytest.mark.parametrize(("text", "ended"), [("Pay Olive", "Pay Olive."), ("Pay Sample Co.", "Pay Sample Co.")])
def test_a_sentence_ends_with_one_period(text, ended):
    assert sentence(text) == ended
