"""The facts that go into each review letter. The words are in `wording.toml`."""
