"""What the property tests share. They are seeded; EXAMPLES=5000 in the environment makes a longer run."""

import os
from datetime import date

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("EXAMPLES", "0"))


def seeded(examples):
    return settings(
        max_examples=EXAMPLES or examples,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.explicit, Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )


quick = seeded(40)

DAYS = st.dates(date(1950, 1, 1), date(2099, 12, 31))
_PIECES = [
    *"0123456789 ,./-+$xeE%()'\"°:\t\n\0",
    *("½", "²", "\N{ARABIC-INDIC DIGIT THREE}", "\N{MINUS SIGN}", "\N{NO-BREAK SPACE}", "\N{WATER WAVE}"),
    *("00", "12", "2027", "9" * 30, "9" * 5000, "1e99", "nan", "inf", " acres", " ft", "March ", "N", "W", " by "),
]
# Mostly near misses, since wholly random text never gets past a reader's first pattern.
TYPED = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=8).map("".join) | st.text(min_size=1)


@st.composite
def damaged(draw, content):
    """With a few stretches overwritten, dropped or added."""
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.randoms(use_true_random=True)).randrange(len(content) + 1)
        put = draw(st.binary(max_size=3) | st.sampled_from([b'"', b"\0", b"\n", b"-", b"0", b"9" * 20, b"(", b"/X"]))
        content = content[:at] + put + content[at + draw(st.sampled_from([0, len(put), 1, 40, 10**9])) :]
    return content
