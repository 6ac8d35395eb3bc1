"""How a mistake on each page that writes is put right. Every module here is one area, and is found by itself.

`WRITES` maps a URL's name to "correct:SLUG" for a record's "Correct this", "page:NAME" for another page or the same
one again, or "none: why" if it leaves nothing to put right.
"""
