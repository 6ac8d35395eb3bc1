"""Putting right what was entered wrongly. The row changes or goes, and its old value stays on the timeline."""
