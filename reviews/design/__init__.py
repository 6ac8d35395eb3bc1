"""The design summary as an application carries it: reading what was typed, the record, and its charts."""
