"""The tables as a set of migrations left them, which before an upgrade is not as today's models describe them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from accounts.refusals import Refused
from cases import text_index
from cases.migrating import freeze_sent_letters
from cases.models import Office

Name = tuple[str, str]  # An app, and one of its migrations.


class NewerRelease(Refused):
    def __init__(self, what: str, unknown: str) -> None:
        super().__init__(f"{what} comes from a newer release of Stormdesk: this one does not know {unknown}. Upgrade.")


class Schema:
    def __init__(self, applied: Iterable[Name], *, of: str) -> None:
        self.applied = sorted(applied)
        self._loader = loader = MigrationLoader(None)
        recorded, nodes = set(self.applied), loader.graph.nodes
        # A library may since have squashed several of its migrations into one.
        squashed = {name: set(each.replaces) for name, each in loader.disk_migrations.items() if each.replaces}
        self.targets = [name for name in nodes if name in recorded or squashed.get(name, {name}) <= recorded]
        if unknown := recorded.difference(nodes, *(squashed.get(name, ()) for name in self.targets)):
            raise NewerRelease(of, f"its migration {'.'.join(min(unknown))}")
        self.is_current = len(self.targets) == len(nodes)

    @classmethod
    def of_database(cls) -> "Schema":
        return cls(MigrationRecorder(connection).applied_migrations(), of="This office's database")

    @cached_property
    def tables(self) -> dict[str, type[Model]]:
        """Those of every installed app, with the ones that link two others."""
        models = self._loader.graph.make_state(self.targets).apps.get_models(include_auto_created=True)
        stored = {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}
        return dict(sorted(stored.items()))


def migrate(targets: list[Name] | None = None) -> None:
    """To the newest, unless told. Inside a transaction, PostgreSQL alters no table that has checks pending."""

    def check(step: str, *details: object) -> None:
        if step == "apply_success" and connection.in_atomic_block:
            connection.check_constraints()

    executor = MigrationExecutor(connection, check)
    wanted = [step for target in targets or executor.loader.graph.leaf_nodes() for step in _needs(executor, target)]
    plan = [(executor.loader.graph.nodes[name], False) for name in dict.fromkeys(wanted)]
    executor.migrate(None, plan)


def create_if_empty() -> None:
    """A new database gets today's tables in one step, since replaying every migration takes many times as long."""
    recorder = MigrationRecorder(connection)
    if recorder.has_table():
        return
    loader = MigrationLoader(None)
    names = dict.fromkeys(
        [*loader.graph.nodes, *(name for each in loader.replacements.values() for name in each.replaces)]
    )
    models: list[Any] = [recorder.Migration, *apps.get_models()]
    with connection.schema_editor() as editor:
        for model in models:
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        freeze_sent_letters(editor)
        text_index.create(editor)
        call_command("createcachetable", verbosity=0)
        recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in names)


def _needs(executor: MigrationExecutor, target: Name) -> list[Name]:
    return [
        name for name in executor.loader.graph.forwards_plan(target) if name not in executor.loader.applied_migrations
    ]


def holds_an_office() -> bool:
    """Whatever its release. A database that was only ever started, with no account in it, has nothing to lose."""
    if not {"accounts_user", Office._meta.db_table} <= set(connection.introspection.table_names()):
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM accounts_user LIMIT 1")
        return cursor.fetchone() is not None
