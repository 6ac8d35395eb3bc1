"""What migrations share. Released migrations import it, so what is here keeps its name and meaning."""

from collections.abc import Iterable
from typing import Any

from django.db import migrations, models
from django.db.migrations.operations.base import Operation


class AddConstraints(Operation):
    """SQLite copies a whole table to add a constraint, and each copy has all that the model has by then."""

    def __init__(self, model_name: str, constraints: list[models.BaseConstraint]) -> None:
        self.model_name, self.constraints = model_name, constraints

    def describe(self) -> str:
        return f"Create constraints on model {self.model_name}"

    def state_forwards(self, app_label: str, state: Any) -> None:
        for constraint in self.constraints:
            migrations.AddConstraint(self.model_name, constraint).state_forwards(app_label, state)

    def database_forwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        model = to_state.apps.get_model(app_label, self.model_name)
        for constraint in self._needed(schema_editor):
            schema_editor.add_constraint(model, constraint)

    def database_backwards(self, app_label: str, schema_editor: Any, from_state: Any, to_state: Any) -> None:
        model = to_state.apps.get_model(app_label, self.model_name)
        for constraint in self._needed(schema_editor):
            schema_editor.remove_constraint(model, constraint)

    def _needed(self, schema_editor: Any) -> list[models.BaseConstraint]:
        checks = [each for each in self.constraints if isinstance(each, models.CheckConstraint)]
        return [checks[0]] if checks and schema_editor.connection.vendor == "sqlite" else self.constraints


def link_old_letters(apps: Any, model: Any, pairs: Iterable[tuple[int | None, int]]) -> None:
    """Says what stored letters are about. Each pair is a letter's key and that of a row of `model`."""
    subject = apps.get_model("cases", "LetterSubject")
    rows = (subject(letter_id=letter, model=model._meta.label_lower, key=key) for letter, key in pairs if letter)
    subject.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


def freeze_sent_letters(schema_editor: Any) -> None:
    """SQLite drops a trigger with its table, so a migration that has it copy the letters must call this again."""
    columns = ("case_id", "title", "content", "html", "dated", "private", "appeal_by")
    refusal = "'A letter that has been sent cannot be changed.'"
    differs = "IS NOT" if schema_editor.connection.vendor == "sqlite" else "IS DISTINCT FROM"
    changed = " OR ".join(f'NEW."{column}" {differs} OLD."{column}"' for column in columns)
    changed += f" OR (NEW.sent_on {differs} OLD.sent_on AND NEW.redated <= OLD.redated)"
    trigger = (
        "CREATE TRIGGER sent_letters_are_frozen BEFORE UPDATE ON cases_letter FOR EACH ROW "
        f"WHEN (OLD.sent_on IS NOT NULL AND ({changed}))"
    )
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute(f"{trigger} BEGIN SELECT RAISE(ABORT, {refusal}); END")
        return
    schema_editor.execute(
        "CREATE OR REPLACE FUNCTION refuse_new_words() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {refusal}; END $$"
    )
    schema_editor.execute(f"{trigger} EXECUTE FUNCTION refuse_new_words()")
