"""Measures the work that people wait for, on a scratch office. docs/speed.md has the method.

`scratch` starts one process for each database, and `suite` is what that process runs.
"""
