WRITES = {"dismiss_message": "none: the message stays on the case, and can still be answered"}
