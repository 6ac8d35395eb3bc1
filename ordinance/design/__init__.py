"""An engineer's design summary, its checks against the standards, and our second opinion on its flows."""
