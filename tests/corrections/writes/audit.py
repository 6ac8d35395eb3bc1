WRITES = {"close_finding": "none: it changes no record, and a note on the case can add to what it said"}
