"""The applicants' and the office's parts of the manual, served from the Markdown in docs/."""
