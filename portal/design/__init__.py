"""The design summary and its checks."""
