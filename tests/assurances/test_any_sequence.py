"""No sequence of actions unbalances a ledger, or terminates a permit with a condition unmet."""

import os
from collections import Counter
from datetime import timedelta

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from accounts.refusals import Refused
from cases.services import holds
from cases.services.fees import account
from office.letters import deliveries
from permits.models import Assurance, AssuranceEntry
from permits.services.assurances import attorney, demands, instruments, receiving, releases, replacing
from permits.treasurers_statement import statement
from tests.assurances import steps
from tests.assurances.steps import CREDIT, clerk
from tests.cases.steps import charge
from tests.permits.steps import PAPERS, decide, issue, receive, settle_conditions, terminate
from tests.village import fresh

CONDITIONS = (*PAPERS, "final_inspection")
EXAMPLES = int(os.environ.get("LEDGER_EXAMPLES", 20))
either = st.sampled_from([0, 1])
some = st.integers(0, 11)
amounts = st.sampled_from([30000, 1, 70000, 200000, 300000, 500001])


class Office(RuleBasedStateMachine):
    """Two phases share a letter of credit. It keeps its own books, from what it asked for and was not refused."""

    def __init__(self, village, permits, done):
        super().__init__()
        self.village, self.permits, self.case, self.done = village, permits, permits[0].case, done
        self.start, self.savepoint = village.now, transaction.savepoint()
        self.held = [200000, 300000]
        self.unmet = [set(), {"final_inspection"}]
        self.hold = self.flag = None

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)
        self.village.now = self.start

    def did(self, name, action):
        try:
            action()
        except Refused:
            return False
        self.done[name] += 1
        return True

    def instrument(self, n):
        every = list(self.case.assurances.all())
        return every[n % len(every)]

    @initialize(phase=either, cents=amounts)
    def start_with_a_draw(self, phase, cents):
        """Most later states refuse one, so chance alone would seldom draw."""
        self.draw(phase, cents, billed=False)

    @rule(phase=either, cents=amounts, cash=st.booleans(), ask=st.booleans())
    def add(self, phase, cents, cash, ask):
        permit, by = self.permits[phase], clerk(self.village)
        if ask:
            self.did("require", lambda: receiving.require_more(permit, cents=cents, reason="More work.", **by))
        if cash:
            added = self.did("receive", lambda: receive(self.village, permit, cents))
        else:
            added = self.did("increase", lambda: receiving.add_to(self.instrument(0), permit=permit, cents=cents, **by))
        self.held[phase] += cents * added

    @rule(phase=either, cents=amounts, billed=st.booleans())
    def draw(self, phase, cents, billed):
        permit = self.permits[phase]
        self.did("notice", lambda: steps.notice(self.village, permit, cents))
        notice = permit.draw_notices.last()
        if notice and self.did("draw", lambda: steps.draw(self.village, notice, cents, already_billed=billed)):
            for letter in self.case.letters.waiting().filter(kind="assurance_demand"):
                deliveries.record_sent(letter.addressed, how="mailed", **clerk(self.village))
            assert not self.flag
            self.held[phase] -= cents

    @rule(phase=either, cents=amounts, fee=st.sampled_from([0, 4500, 250000]))
    def release_part(self, phase, cents, fee):
        if fee:
            charge(self.village, self.case, fee)
        if self.did("release_part", lambda: steps.release_part(self.village, self.permits[phase], cents)):
            assert not self.hold
            self.held[phase] -= cents
            assert self.held[phase] > 0

    @rule(phase=either, complete=st.booleans())
    def transfer(self, phase, complete):
        permit = fresh(self.permits[phase])
        self.did("offer", lambda: steps.offer(self.village, permit, permit.assurance_cents))
        if complete and permit.is_open and self.did("transfer", lambda: steps.transfer(self.village, permit)):
            self.held[phase] = permit.assurance_cents

    @rule(n=some, replace=st.booleans())
    def replace_or_return(self, n, replace):
        old, by = self.instrument(n), clerk(self.village)
        if replace:
            self.did("substitute", lambda: replacing.substitute(old, form="cash", provided_by="Olive Owner", **by))
        else:
            self.did("return", lambda: releases.release_unused(old, reason="Not needed.", **by))

    @rule(n=some)
    def bank_pays(self, n):
        if waiting := list(self.case.demands.filter(closed_on=None)):
            demand = waiting[n % len(waiting)]
            self.did("answer", lambda: demands.record_answer(demand, cents=demand.cents, **clerk(self.village)))

    @rule(n=some)
    def reverse(self, n):
        every = list(AssuranceEntry.objects.order_by("-pk"))
        entry = every[n % len(every)]
        if entry.permit and not entry.permit.is_open:
            return
        if self.did("reverse", lambda: steps.reverse(self.village, entry)):
            pair = [entry.moved_from or entry.moved_to] if entry.kind == "moved" else []
            for side in (
                side for side in (entry.demand.entries.all() if entry.demand else (entry, *pair)) if side.permit
            ):
                self.held[self.permits.index(side.permit)] -= side.cents

    @rule(days=st.sampled_from([1, 250]), write_off=st.booleans())
    def wait(self, days, write_off):
        self.village.now += timedelta(days=days)
        credit = self.instrument(0)
        shares = [sum(each.cents for each in credit.entries.filter(permit=permit)) for permit in self.permits]
        if write_off and self.did("lapse", lambda: instruments.write_off(credit, **clerk(self.village))):
            self.held = [held - share for held, share in zip(self.held, shares, strict=True)]

    @rule(flag=st.booleans())
    def block_or_unblock(self, flag):
        by = clerk(self.village)
        if flag and self.flag:
            self.flag = attorney.clear(self.flag, attorney="Lee Law", advice="Go ahead.", **by)
        elif flag:
            self.flag = attorney.flag(self.case, kind="bankruptcy", note="Chapter 11.", **by)
        elif self.hold:
            self.hold = holds.lift(self.hold, **by)
        else:
            self.hold = holds.place(self.case, blocks="termination", reason="Open violation.", **by)

    @rule(phase=either, condition=st.sampled_from(CONDITIONS[::-1]), passes=st.booleans())
    def find(self, phase, condition, passes):
        status = "not_met" if not passes else "not_applicable" if condition in PAPERS else "met"
        if self.did("find", lambda: decide(self.village, self.permits[phase], condition, status)):
            (self.unmet[phase].discard if passes else self.unmet[phase].add)(condition)

    @rule(phase=either)
    def terminate(self, phase):
        if self.did("terminate", lambda: terminate(self.village, self.permits[phase])):
            assert not self.unmet[phase]
            assert not self.hold
            self.held[phase] = 0
        elif self.unmet[phase]:
            self.done["kept open"] += 1

    @invariant()
    def the_books_balance(self):
        entries, shares = list(AssuranceEntry.objects.order_by("happened_on", "pk")), Counter()
        for entry in entries:
            shares[entry.assurance_id, entry.permit_id] += entry.cents
        assert min(shares.values()) >= 0
        for permit, held in zip(self.case.permits.all(), self.held, strict=True):
            assert sum(cents for (_, pk), cents in shares.items() if pk == permit.pk) == held
            assert held <= (permit.assurance_cents if permit.is_open else 0)
        for assurance in Assurance.objects.all():
            assert assurance.is_open == any(cents for (pk, _), cents in shares.items() if pk == assurance.pk)

        books = statement(self.village.now.date(), since=self.start.date())
        assert sum(each.cents for each in books.movements) == books.closing.cents == shares.total()
        assert sum(each.cents for each in books.holdings) == shares.total()
        # All that the office took has been credited to the holder's account, once.
        taken = sum(each.cents for each in books.movements if each.label in ("Drawn", "Withheld"))
        assert sum(line.cents for line in self.case.account.filter(from_assurance=True, reversal=None)) == taken
        assert account.balance(self.case) >= 0


@pytest.mark.exhaustive
def test_no_sequence_unbalances_a_ledger_or_terminates_a_permit_early(village, monkeypatch):
    monkeypatch.setattr("cases.letters.issuing.letter_html", lambda content: "")  # Other tests read the letters.
    case = village.file().case
    permits = [steps.phase(village, case, cents) for cents in (200000, 300000)]
    shares = {permits[0]: 200000, permits[1]: 300000, None: 50000}
    receiving.receive_for_phases(case, shares=shares, provided_by="Olive Owner", **CREDIT, **clerk(village))
    for permit, but in zip(permits, (None, "final_inspection"), strict=True):
        issue(village, permit)
        settle_conditions(village, permit, but=but)
    done = Counter()

    run_state_machine_as_test(
        seed(195)(lambda: Office(village, permits, done)),
        settings=settings(
            max_examples=EXAMPLES,
            stateful_step_count=15,
            deadline=None,
            database=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )

    # A run in which everything was refused would prove nothing.
    assert "draw" in done
    assert len(done) >= 10, done
