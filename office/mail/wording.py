"""The words of the emails that concern the office itself."""

from pathlib import Path

from cases.letters.wording import Wording

say = Wording(Path(__file__).with_suffix(".toml"))
