"""The facts that go into each letter. The words are in the TOML file beside each module."""
