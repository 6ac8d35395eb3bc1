"""Changes that span the packages below, or concern the office itself."""

from pathlib import Path

from cases.letters.wording import Wording

say = Wording(Path(__file__).parent.with_name("wording.toml"))
