"""The state machine, and running it from a seed."""

import logging
import re
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from random import Random
from unittest.mock import patch

from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from accounts.refusals import Refused
from office.standing import storing
from tests.simulation import oracles, pages
from tests.simulation.moves import MOVES, SUBJECTS
from tests.simulation.openings import OPENINGS, any_opening, reached
from tests.simulation.world import World

STEPS_A_RUN = 80


@dataclass
class Tally:
    runs: int = 0
    steps: int = 0  # Those chosen by chance. An opening's are not counted.
    done: Counter = field(default_factory=Counter)
    refused: Counter = field(default_factory=Counter)
    refusals: Counter = field(default_factory=Counter)
    reached: Counter = field(default_factory=Counter)  # In how many runs.

    def __str__(self):
        tried = self.done + self.refused
        return "\n".join(
            [
                f"{self.steps} steps in {self.runs} runs. Of {tried.total()} moves, {self.done.total()} succeeded.",
                *(f"{self.done[name]:6} of {tried[name]:<6}{name}" for name in MOVES),
                *(f"{runs:6} runs reached: {state}" for state, runs in sorted(self.reached.items())),
                *(f"{times:6} refused: {why}" for why, times in self.refusals.most_common(25)),
            ]
        )


class Complaints(logging.Handler):
    """Background work logs a fault and goes on. Here a fault fails the step."""

    def __init__(self):
        super().__init__(logging.WARNING)
        self.seen = []

    def emit(self, record):
        self.seen.append(self.format(record))


class SimulatedOffice(RuleBasedStateMachine):
    """One case, from its filing on. All that it did is rolled back at the end."""

    def __init__(self, village, tally, length, *, opening=None, only=None):
        super().__init__()
        self.village, self.tally, self.opening, self.only = village, tally, opening, only
        self.length = length
        self.world, self.story, self.played, self.states = None, [], [], set()
        self.complaints, self.undo, self.failed = Complaints(), ExitStack(), False

    @initialize(data=st.data(), seed=st.integers(min_value=0))
    def open(self, data, seed):
        if not seed:  # Hypothesis begins with a run in which every choice is zero.
            return
        self.undo.enter_context(transaction.atomic())
        self.undo.callback(transaction.set_rollback, True)
        logging.getLogger("office").addHandler(self.complaints)
        self.undo.callback(logging.getLogger("office").removeHandler, self.complaints)
        self.seed, self.world = seed, World(self.village, data.draw)
        world = self.world
        self.undo.enter_context(connection.execute_wrapper(world.memory))
        name, world.project = self.opening or any_opening(world)
        # Each run leans toward some subjects, so that together they get further than an even mix would.
        self.leaning = {subject: world.pick([1, 1, 3]) for subject in SUBJECTS}
        if seed % 16 != 1:  # Most runs store the standing once a step, not in each of the step's saves.
            self.undo.enter_context(storing.put_off())
        self.story.append(f"{name}: {world.project}")
        world.straight = True
        for move in map(MOVES.get, OPENINGS[name]):
            if candidates := self.candidates(move):
                self.play(move, candidates[0])
                self.the_record_is_true()
        world.straight = False

    @rule()
    def someone_acts(self):
        if not (world := self.world):
            return
        self.tally.steps += 1
        if self.played and world.one_in(15):
            self.play(*world.pick(self.played[-8:]), stale=True)
            return
        moves = [move for move in MOVES.values() if not self.only or move.name in self.only]
        possible = [(move, found) for move in moves if move.weight and (found := self.candidates(move))]
        move, found = world.pick(
            each for each in possible for _ in range(each[0].weight * self.leaning[each[0].subject])
        )
        self.play(move, world.pick(found))

    @invariant()
    def the_record_is_true(self):
        if self.world:
            with self.told():
                assert not self.complaints.seen, self.complaints.seen[0]
                oracles.check(self.world)
                self.states |= reached(self.world)

    def teardown(self):
        with self.undo:
            if self.world and not self.failed:
                with self.told():
                    pages.check(self.world)
                self.tally.runs += 1
                self.tally.reached.update(self.states)

    def candidates(self, move):
        found = move.on(self.world)
        return [()] * found if isinstance(found, bool) else [(each,) for each in found]

    def play(self, move, target, *, stale=False):
        """A `stale` move is sent from a page that was opened some steps ago, or is a double click."""
        rows = [type(row)._default_manager.filter(pk=row.pk).first() for row in target]
        if None in rows:
            return
        on = "".join(f" {type(row).__name__} {row.pk} {getattr(row, 'kind', '')}".rstrip() for row in rows)
        self.story.append(f"{self.village.now:%a %Y-%m-%d %H:%M} {move.name}{on}{' (stale)' * stale}")
        self.world.forgives_misses, self.world.detail = False, ""
        with self.told():
            try:
                move.play(self.world, *rows)
            except Refused as refusal:
                self.story[-1] += f"{self.world.detail}: refused. {refusal.message}"
                self.tally.refused[move.name] += 1
                self.tally.refusals[f"{move.name}: {re.sub(r'[0-9]+', '9', refusal.message)[:90]}"] += not stale
                assert not self.world.straight, "The opening was refused."
            else:
                self.story[-1] += self.world.detail
                self.tally.done[move.name] += 1
        if rows:
            self.played.append((move, target))

    @contextmanager
    def told(self):
        try:
            yield
        except Exception as error:
            if not self.failed:
                self.failed = True
                self.story.append(self.world.detail)
                error.add_note("\n".join([*self.story, f"Replay it with SIMULATION={self.seed}:{self.length}"]))
            raise


def dice_from(first_seed):
    class Dice(PrimitiveProvider):
        """Hypothesis's own choices depend on which modules are loaded, and favor short runs. These do neither."""

        seed, random = first_seed - 1, None

        def draw_integer(self, min_value=None, max_value=None, *, weights=None, shrink_towards=0):
            if max_value is None:  # Only the start of a run asks for this.
                self.seed += 1
                self.random = Random(self.seed)
                return self.seed
            return self.random.randint(min_value, max_value) if self.random else min_value

        def draw_boolean(self, p=0.5):
            return p >= 0.5

        draw_float = draw_string = draw_bytes = None

    return Dice


def simulate(village, seed, steps, *, tally=None, **focus):
    """The runs have the seeds `seed`, `seed + 1` and so on, so that any one can be played again alone."""
    tally, runs, length = tally or Tally(), -(-steps // STEPS_A_RUN), min(steps, STEPS_A_RUN)
    with patch.dict(AVAILABLE_PROVIDERS, dice=dice_from(seed)):
        run_state_machine_as_test(
            lambda: SimulatedOffice(village, tally, length, **focus),
            settings=settings(
                backend="dice",
                max_examples=runs + 1,
                stateful_step_count=length + 1,
                phases=[Phase.generate],
                database=None,
                deadline=None,
                derandomize=True,
                print_blob=False,
                report_multiple_bugs=False,
                verbosity=Verbosity.quiet,
                suppress_health_check=list(HealthCheck),
            ),
        )
    return tally
