"""One run's case, its people, the dice, and what the simulation knows to have really happened."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from unittest.mock import patch

from django.core.files.base import ContentFile
from hypothesis import strategies as st

from accounts.models import User
from cases import changes, files
from cases.letters import checking
from cases.models import AccountEntry, AppealLimit, Case, Delivery, Demand, Letter, Party
from office.mail import smtp
from ordinance.review import Kind
from permits.models import AssuranceEntry, Permit
from reviews.models import Application
from tests.enforcement.steps import set_up_citations
from tests.pdf import samples
from tests.reviews.support import publish_fee
from tests.simulation.memory import Memory
from tests.village import Village

ROUTES = ("online", "paper", "by_engineer", "unconfirmed", "paper_with_consent")
SIZES = ("small", "acre", "subdivision")
FEES = {"small_permit": 15000, "large_permit": 60000, "technical_exemption": 20000, "amendment": 5000, "transfer": 7500}
# Good Friday, Memorial Day and Independence Day of the first year.
HOLIDAYS = (date(2027, 3, 26), date(2027, 5, 31), date(2027, 7, 5))


@dataclass(frozen=True)
class Project:
    route: str = "online"
    size: str = "small"
    kind: Kind = Kind.PERMIT
    public: bool = False
    form: str = "cash"  # Of the first assurance.
    restored: bool = False  # Whether the office may be restored from a backup along the way.


class SimulatedVillage(Village):
    """It charges fees and keeps holidays. Pages and PDFs of letters are blank, and its mail server is a list."""

    def __init__(self, monkeypatch):
        super().__init__(monkeypatch)
        self.mail_waits, self.opened_at, self.world = True, self.now, None
        self.engineer, self.buyer = self.user("Edna Engineer"), self.user("Nina Newowner")
        self.neighbor, self.stranger = self.user("Nora Neighbor"), self.user("Sam Stranger")
        self.close_on(*HOLIDAYS)
        for item, cents in FEES.items():
            publish_fee(self, item, flat_cents=cents, per_hour_cents=9000)
        set_up_citations(self)
        AppealLimit.objects.create(days=30)
        self._blank = blank = samples.saved(samples.blank(1)).read()
        monkeypatch.setattr("cases.letters.issuing.letter_html", lambda content: json.dumps(content, sort_keys=True))
        monkeypatch.setattr("cases.letters.printing.render", lambda html: (blank, 1))
        monkeypatch.setattr("office.letters.deliveries.cover_sheet", lambda **about: blank)
        monkeypatch.setattr("office.letters.deliveries.merge", lambda envelopes, both_sides: blank)
        mend = [each for each in changes.mend if each != self._email_at_once]
        mend[mend.index(checking.check_waiting)] = self._check_waiting
        monkeypatch.setattr(changes, "mend", mend)
        monkeypatch.setattr(smtp, "send", lambda office, message, **how: self.world.take_mail(message))

    def _check_waiting(self, case_id, now):
        """As the office does after every change, less the checks that would read just what they read last time."""

        def check(pk, now, really=checking.check):
            return self.world.memory.recall(("letter", pk), lambda: really(pk, now), now=now)

        with patch.object(checking, "check", check):
            checking.check_waiting(case_id, now)

    def upload(self, name="plan.pdf", by=None):
        content = ContentFile(self._blank + b"%% %d" % next(self._uploads))
        return files.store(content, name=name, by=by or self.owner, now=self.now, own_pages=1)


class World:
    """A run has one case, so every row in the database is that case's."""

    def __init__(self, village, draw):
        self.village, self._draw, self.memory = village, draw, Memory()
        self.project = self.standing = self.open_page = None
        self.detail = ""  # What a move adds to its line in the story.
        village.world, village.now = self, village.opened_at
        self.straight = False  # While it is set, every choice is the first one, and nothing goes wrong.
        self.mail_server = "up"
        self.left_on = defaultdict(set)  # By letter: the days on which the addressee's copy really left.
        self.in_the_post = {}  # By delivery: the day that it was mailed, which nobody has recorded yet.
        self.crossed = set()  # Letters that were answered on paper before their mailing was recorded.
        self.books = Counter()  # Cents that really came in as payments and as assurances.
        self.earlier = {}  # What the oracles saw after the step before.
        self.forgives_misses = False  # This step may take a missed inspection away.

    def pick(self, options):
        options = list(options)
        return options[0 if self.straight else self._draw(st.integers(0, len(options) - 1))]

    def one_in(self, times):
        return self.pick(range(times)) == times - 1

    @property
    def today(self):
        return self.village.now.date()

    def ahead(self, *days):
        return self.today + timedelta(days=self.pick(days))

    def lately(self, not_before):
        """Mostly today, but things are also entered late."""
        return max(not_before, self.ahead(0, 0, 0, -1, -3, -9))

    def all(self, model, **equal):
        """Shared rows, so only for looking at. A tuple stands for any of its values."""
        rows = self.memory.recall(model, lambda: list(model._default_manager.order_by("pk")))
        for name, value in equal.items():
            wanted = value if isinstance(value, tuple) else (value,)
            rows = [row for row in rows if getattr(row, name) in wanted]
        return rows

    def get(self, model, pk):
        return self.all(model, pk=pk)[0] if pk else None

    @property
    def case(self):
        return Case.objects.get()

    @property
    def balance(self):
        return sum(line.cents for line in self.all(AccountEntry))

    @property
    def due(self):
        """Less what a bank has been told to pay."""
        demanded = sum(each.cents for each in self.all(Demand, closed_on=None))
        return max(self.balance - demanded, 0) if self.balance > 0 else self.balance

    def held(self, permit):
        return sum(entry.cents for entry in self.all(AssuranceEntry, permit_id=permit.pk))

    def permits(self, *states):
        return self.all(Permit, state=states or ("approved", "active", "expired", "revoked"))

    def issued(self):
        return self.permits("active", "expired", "revoked")

    def open_applications(self):
        return self.all(Application, state=("in_review", "waiting"))

    def on_the_case(self):
        """Those who have an account, the landowner first."""
        places = sorted(self.all(Party, ended_on=None), key=lambda party: party.role != "owner")
        return [self.get(User, party.user_id) for party in places if party.user_id]

    def owner_or_clerk(self):
        owner = self.all(Party, role="owner", ended_on=None)[0]
        return self.pick([self.get(User, owner.user_id) or self.village.clerk] * 3 + [self.village.clerk])

    def holder_or_clerk(self):
        return self.pick([*self.on_the_case() * 2, self.village.clerk])

    def by(self, who):
        """The actor and time of a service, for a user or a role of the staff."""
        return self.village.by(getattr(self.village, who) if isinstance(who, str) else self.get(User, who.pk))

    def believe_the_record(self):
        """A correction says that the truth was otherwise."""
        self.books, self.forgives_misses = self.on_the_books(), True
        self.earlier = {key: seen for key, seen in self.earlier.items() if key[0] != "conditions"}
        for letter in self.all(Letter):
            self.left_on[letter.pk].add(letter.sent_on)
            if not letter.sent_on:  # Its sending may have been struck, and then it can be remade.
                self.earlier.pop(("words", letter.pk), None)

    def on_the_books(self):
        payments, receipts = (
            [row for row in rows if row.pk not in {each.reverses_id for each in self.all(type(row))}]
            for rows in (
                self.all(AccountEntry, kind="payment", from_assurance=False),
                self.all(AssuranceEntry, kind=("received", "increased")),
            )
        )
        return Counter(paid=-sum(row.cents for row in payments), provided=sum(row.cents for row in receipts))

    def take_mail(self, message):
        if self.mail_server == "down":
            raise smtp.NotSent("The mail server did not answer.", server_down=True)
        if self.mail_server == "refusing":
            raise smtp.NotSent("The mail server refused the recipient's address.", server_down=False, stop="reader")
        copies = Delivery.objects.filter(mail__message_id=message.extra_headers["Message-ID"], is_addressee=True)
        for letter, is_legal in copies.values_list("letter", "letter__stops_clock"):
            if not (is_legal and self.project.route == "unconfirmed" and message.to == [self.village.owner.email]):
                self.left_on[letter].add(self.today)
