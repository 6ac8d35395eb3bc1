"""Emails about an account and its access."""

from pathlib import Path

from cases.letters.wording import Wording

say = Wording(Path(__file__).with_suffix(".toml"))
