from typing import Any

from django.apps import apps
from django.core.management.base import BaseCommand
from django.utils.text import capfirst
from django_fsm import FSMField

HEADER = """# State machines

Generated from the models by `stormdesk diagrams > docs/state-machines.md`. A test fails when this page is out of date.
Each arrow is a django-fsm transition, and only a service calls one.
"""


class Command(BaseCommand):
    help = "Prints every state machine as a Mermaid diagram."
    requires_system_checks: list[str] = []

    def handle(self, *args: Any, **options: Any) -> None:
        machines = [
            (model, field) for model in apps.get_models() for field in model._meta.fields if isinstance(field, FSMField)
        ]
        self.stdout.write(
            HEADER + "".join(_diagram(*machine) for machine in sorted(machines, key=lambda each: each[0].__name__))
        )


def _diagram(model: Any, field: Any) -> str:
    moves = [each for each in field.get_all_transitions(model) if each.target]
    arrows = sorted(
        f"    {each.source} --> {target}: {each.name}"
        for each in moves
        for target in getattr(each.target, "allowed_states", [each.target])  # Some choose where they lead.
        if each.source != "*"
    )
    lines = ["stateDiagram-v2", f"    [*] --> {field.default}", *arrows]
    # An arrow from every state would hide the rest.
    notes = [f"\n`{each.name}` may start from any state.\n" for each in moves if each.source == "*"]
    source = model.__module__.replace(".", "/")
    heading = f"\n## {capfirst(model._meta.verbose_name)}\n\n`{source}.py`\n\n"
    return heading + "```mermaid\n" + "\n".join(lines) + "\n```\n" + "".join(sorted(notes))
