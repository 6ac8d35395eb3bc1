"""The index of every three letters in a row on the search cards. The database keeps it, so no backup holds it.

It only narrows the cards that a search reads: the search's own condition still decides.
"""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

TABLE = "card_trigrams"  # SQLite keeps it in tables whose names start with this.

_ADD = f"INSERT INTO {TABLE} (rowid, words, names) VALUES (NEW.case_id, NEW.words, NEW.names);"
_REMOVE = f"INSERT INTO {TABLE} ({TABLE}, rowid, words, names) VALUES ('delete', OLD.case_id, OLD.words, OLD.names);"
_TRIGGERS = {
    "card_added": f"AFTER INSERT ON cases_indexcard BEGIN {_ADD} END",
    "card_removed": f"AFTER DELETE ON cases_indexcard BEGIN {_REMOVE} END",
    "card_changed": "AFTER UPDATE ON cases_indexcard WHEN NEW.words != OLD.words OR NEW.names != OLD.names "
    f"BEGIN {_REMOVE} {_ADD} END",
}
_SQLITE = (
    f"CREATE VIRTUAL TABLE {TABLE} USING fts5(words, names, content=cases_indexcard, content_rowid=case_id, "
    "tokenize=trigram, detail=none, columnsize=0)",
    f"INSERT INTO {TABLE} ({TABLE}) VALUES ('rebuild')",
    *(f"CREATE TRIGGER {name} {action}" for name, action in _TRIGGERS.items()),
)
# A database's owner may add pg_trgm. Without it, an upgrade must still finish: search then reads every card.
_POSTGRESQL = f"""
    DO $$ BEGIN
        CREATE EXTENSION IF NOT EXISTS pg_trgm;
        CREATE INDEX {TABLE} ON cases_indexcard USING gin (words gin_trgm_ops, names gin_trgm_ops);
    EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_file OR undefined_object THEN
        RAISE WARNING 'Search has no index without the extension pg_trgm.';
    END $$
"""


def create(schema_editor: Any) -> None:
    """SQLite drops triggers with their table, so a migration that has it copy the cards must drop and create this."""
    for statement in _SQLITE if schema_editor.connection.vendor == "sqlite" else [_POSTGRESQL]:
        schema_editor.execute(statement)


def drop(schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "sqlite":
        schema_editor.execute(f"DROP INDEX IF EXISTS {TABLE}")
        return
    for name in _TRIGGERS:
        schema_editor.execute(f"DROP TRIGGER {name}")
    schema_editor.execute(f"DROP TABLE {TABLE}")


def may_hold(wanted: Iterable[Iterable[str]]) -> Q:
    """For cards that must hold one text of each group. PostgreSQL consults its index for `contains` unasked."""
    groups = [[_every_trigram(text) for text in group] for group in wanted]
    query = " AND ".join(f"({' OR '.join(group)})" for group in groups if all(group))
    if connection.vendor != "sqlite" or not query:
        return Q()
    return Q(pk__in=RawSQL(f"SELECT rowid FROM {TABLE} WHERE {TABLE} MATCH %s", [query]))


def _every_trigram(text: str) -> str:
    """Empty for a text that is too short to look up."""
    trigrams = (text[start : start + 3].replace('"', '""') for start in range(len(text) - 2))
    return " AND ".join(f'"{each}"' for each in trigrams)
