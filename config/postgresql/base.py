"""Django's own backend, made to work through a pooler such as PgBouncer, in session or transaction mode."""

from typing import Any

from django.db.backends.postgresql import base

# Compiling a query takes longer than any of ours runs.
# The stock page cost of 4 is for spinning disks, and makes lists read whole tables.
_TUNING = "SET jit = off; SET random_page_cost = 1.1"


class DatabaseWrapper(base.DatabaseWrapper):
    def init_connection_state(self) -> None:
        """PgBouncer refuses a connection that names these as `options`. A URL that has its own keeps them."""
        super().init_connection_state()
        if "options" not in self.settings_dict["OPTIONS"]:
            with self.wrap_database_errors:
                self.connection.execute(_TUNING)

    def chunked_cursor(self) -> Any:
        """Outside a transaction, the next fetch may reach a server connection that never had the cursor."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
