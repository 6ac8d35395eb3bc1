"""The sections of the case file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, partial
from pathlib import Path

from django.db.models import Q

from cases import files, photos
from cases.clock import day_of
from cases.formatting import count, date_and_time, dollars, listed, long_date, sentence
from cases.letters.layout import lay_out
from cases.letters.printing import pdf_of
from cases.letters.wording import Block, Text, Wording, item
from cases.models import Delivery, Document, Letter
from cases.pdf.render import letter_html, render_pdf
from enforcement.letters.citations import BIRTH_DATE
from enforcement.models import Violation
from office.case_file.binding import Part, Section
from office.case_file.selection import CITATION, Selection
from office.jobs.work import Progress
from permits.models.bmps import UpkeepEntry
from permits.models.construction import Condition, Inspection
from permits.readiness import FINAL_INSPECTION

say = Wording(Path(__file__).with_name("wording.toml"))
_KINDS_LEFT_OUT = (
    "notes",
    "reporters",
    "attorney",
    "birth_dates",
    "payment_numbers",
    "unsent",
    "staff_files",
    "access_code",
)
_PHOTOS = "Photos"
_VISITS = (UpkeepEntry.Kind.PASSED, UpkeepEntry.Kind.FAILED, UpkeepEntry.Kind.REPORT)


class Parts:
    def __init__(self, selection: Selection, now: datetime) -> None:
        self.chosen, self.case, self.public, self.now = selection, selection.case, selection.public, now
        self.title = "Public records copy of the case file" if self.public else "Case file"

    def content(self) -> object:
        """All that it says but for when it was compiled, found without opening a file."""
        frame = lay_out(Text("case_file", self.title, []), case=self.case, dated=day_of(self.now))
        letters = [(_letter_title(each), each.html, self._shown(each)) for each in self.chosen.letters]
        pictures = [(each.sha256, words) for each, words in self._possible_photos()]
        exhibits = [each.pk for each in self._exhibits()]
        return [{**frame, "date": ""}, self._summary, self._written, letters, pictures, exhibits]

    def front(self, contents: Sequence[tuple[str, int]]) -> bytes:
        facts, kinds = self._summary
        left_out = say("left_out", **{kind: kind in kinds for kind in _KINDS_LEFT_OUT}).blocks
        text = say(
            "front",
            title=self.title,
            public=self.public,
            facts=[*facts, ["Compiled", date_and_time(self.now)]],
            left_out=[item(block["text"]) for block in left_out],
            complete=self.public and not kinds,
            contents=[["Section", "Page"], *([title, str(page)] for title, page in contents)],
        )
        blocks = [{**each, "widths": "contents"} if each["type"] == "table" else each for each in text.blocks]
        return self._render(replace(text, blocks=blocks), regarding=True)

    def sections(self, progress: Progress) -> list[Section]:
        own = {**self._written, _PHOTOS: list(self._photos(progress))}
        sections = [
            Section(title, [Part(title, self._render(Text("case_file", title, own[title])))])
            for title in progress.through("Laying out the sections", [title for title in own if own[title]])
        ]
        letters = progress.through("Gathering the letters", self.chosen.letters)
        sections += [
            Section("Letters", [Part(_letter_title(each), self._letter(each)) for each in letters]),
            Section("Exhibits", [Part(each.name, partial(files.open_document, each)) for each in self._exhibits()]),
        ]
        return [section for section in sections if section.parts]

    @cached_property
    def _summary(self) -> tuple[list[list[str]], list[str]]:
        """The first page's facts, and the kinds of thing left out."""
        people = [
            [f"{'Former: ' if each.ended_on else ''}{each.get_role_display()}", str(each)]
            for each in self.case.parties.all()
        ]
        permits = [["Permit", f"{each.number}: {each.get_state_display().lower()}"] for each in self.case.permits.all()]
        return [*people, *permits], self.chosen.left_out()

    @cached_property
    def _written(self) -> dict[str, list[Block]]:
        return {
            "Chronology": self._chronology(),
            "Complaints": list(self._complaints()),
            "Violations and appeals": [*map(self._violation, self.case.violations.all()), *self._appeals()],
            "Proof of service": self._service(),
            "Inspections": list(self._inspections()),
            _PHOTOS: [],  # Only its place: photos are slow to read.
            "Documents on file": self._documents(),
        }

    def _render(self, text: Text, *, regarding: bool = False) -> bytes:
        content = {**lay_out(text, case=self.case, dated=day_of(self.now)), "bound": True}
        return render_pdf(letter_html(content if regarding else {**content, "regarding": []}))

    def _chronology(self) -> list[Block]:
        dated: list[tuple[date, str, str]] = []
        for event in self.chosen.events:
            late = day_of(event.recorded_at) != event.happened_on
            attached = listed(each.name for each in event.documents.all() if each in self.chosen.documents)
            detail = self.chosen.without_numbers(self.chosen.detail(event))
            lines = [event.summary, detail, attached and f"Files: {attached}"]
            who = [event.actor.name if event.actor else "", f"Recorded {long_date(event.recorded_at)}" if late else ""]
            dated.append((event.happened_on, _lines(*lines), _lines(*who)))
        for letter in self.chosen.letters:
            if any(each.sent_by and each.sent_on == letter.dated for each in letter.deliveries.all()):
                continue  # The line that records its sending is enough.
            issuer = letter.issued_by.name if letter.issued_by else ""
            dated.append((letter.dated, f"Letter: {letter.title}{' (withdrawn)' * letter.canceled}", issuer))
        rows = [[f"{day:%m/%d/%Y}", what, who] for day, what, who in sorted(dated, key=lambda row: row[0])]
        return _table(["Date", "What happened", "By"], rows, widths="chronology")

    def _complaints(self) -> Iterator[Block]:
        for each in self.chosen.complaints:
            rows = [["Received", long_date(each.received_on)], ["About", each.get_subject_display()]]
            if not self.public:
                reporter = _lines(each.reporter or "No name given", each.contact)
                rows += [["Where", each.place], ["What they said", each.description], ["Reported by", reporter]]
            yield _facts(f"Complaint {each.number}", rows)

    def _violation(self, violation: Violation) -> Block:
        ended = f" to {long_date(violation.ended_on)}" if violation.ended_on else ""
        rows = [
            ["Section", violation.section],
            ["Status", _lines(violation.get_state_display(), violation.finding)],
            ["Dates", f"From {long_date(violation.began_on)}{ended}"],
            ["Responsible", listed(map(str, violation.responsible.all()))],
            ["Found", violation.description],
        ]
        for action in violation.actions.filter(replaced=False):
            done = f"done {long_date(action.done_on)}" if action.done_on else "not verified as done"
            rows.append(["Remedial action", f"{action.text} (due {long_date(action.due_on)}, {done})"])
        for order in violation.orders.all():
            ending = (
                f"lifted {long_date(order.lifted_on)}" if order.lifted_on else "stayed" if order.stay() else "in force"
            )
            ending = ending if order.lifted_on or order.letter.sent_on else "not served"
            rows.append([order.get_kind_display(), f"Issued {long_date(order.issued_on)}, {ending}"])
        for work in violation.emergency_work.filter(struck=False):
            costs = (f"{dollars(cost.cents)}: {cost.standing}" for cost in work.costs.all())
            rows.append(["Emergency work", _lines(f"{long_date(work.done_on)}: {work.work}", *costs)])
        for cited in violation.citations.filter(letter__in=self.chosen.letters):
            outcome = cited.get_outcome_display() or f"Court date {date_and_time(cited.court_at)}"
            rows.append(["Citation", f"{cited.number}, to {cited.defendant}. {outcome}"])
        if (range_ := violation.forfeiture(day_of(self.now))).offenses:
            amounts = f"{dollars(range_.least_cents)} to {dollars(range_.most_cents)}"
            rows.append(["Forfeiture range", f"{amounts} for {count(range_.offenses, 'day')}. A court sets the sum."])
        return _facts(f"Violation {violation.number}: {violation.title}", rows)

    def _appeals(self) -> Iterator[Block]:
        for each in self.case.appeals.all():
            rows = [
                ["Appellant", each.name],
                ["Filed", f"{long_date(each.filed_on)}{', after the time limit' * each.is_late}"],
                ["Decision appealed", each.decision],
                ["Reasons", each.grounds],
                ["Imminent peril", each.peril],
                ["Hearing", date_and_time(each.hearing_at) if each.hearing_at else ""],
                ["Status", _lines(each.get_state_display(), each.ruling)],
                ["The court's order", each.court_order],
            ]
            yield _facts(f"Appeal {each.number}", rows)

    def _service(self) -> list[Block]:
        rows = []
        for letter in self.chosen.letters:
            for delivery in letter.deliveries.all():
                checks = [
                    f"{check}, {long_date(check.happened_on)}. {'' if self.public else check.note}"
                    for check in (letter.receipt_checks.all() if delivery.is_addressee else ())
                    if not check.struck
                ]
                to = ", ".join(delivery.address) + ("" if delivery.is_addressee else " (copy)")
                rows.append([_letter_title(letter), to, _lines(*_how_sent(delivery), *checks)])
        return _table(["Letter", "To", "Delivery"], rows, widths="service")

    def _inspections(self) -> Iterator[Block]:
        for each in self.case.site_inspections.select_related("strike").prefetch_related("repairs"):
            yield _inspection(each)
        for permit in self.case.permits.all():
            for found in permit.findings.filter(condition=FINAL_INSPECTION).exclude(status="submitted"):
                rows = [["Inspector", found.actor.name], ["Finding", _lines(found.get_status_display(), found.note)]]
                yield _facts(f"Final inspection under {permit.number}, {long_date(found.happened_on)}", rows)
        visits = UpkeepEntry.objects.filter(practice__case=self.case, kind__in=_VISITS).select_related("practice")
        for visit in visits:
            rows = [["Inspector", visit.person], ["Finding", _lines(visit.get_kind_display(), visit.note)]]
            yield _facts(f"{visit.practice}, {long_date(visit.happened_on)}", rows)

    def _photos(self, progress: Progress) -> Iterator[Block]:
        possible = progress.through("Reducing the photos", self._possible_photos())
        for number, (photo, words) in enumerate((each for each in possible if photos.is_photo(each[0])), 1):
            yield photos.block(photo, caption=f"Photo {number}, {words}")

    def _possible_photos(self) -> list[tuple[Document, str]]:
        """Each has the date of the inspection, complaint or entry that it first came with."""
        occasions: dict[int, tuple[date, str]] = {}
        for entry in self.case.site_inspections.prefetch_related("photos"):
            for photo in entry.photos.all():
                occasions.setdefault(photo.pk, (day_of(entry.inspected_at), entry.title))
        for complaint in self.chosen.complaints:
            for photo in complaint.photos.all():
                occasions.setdefault(photo.pk, (complaint.received_on, f"Complaint {complaint.number}"))
        for event in self.chosen.events:
            for photo in event.documents.all():
                occasions.setdefault(photo.pk, (event.happened_on, event.summary))
        found = [each for each in self.chosen.documents if each.pages is None]
        dated = [(occasions.get(each.pk, (day_of(each.uploaded_at), each.label or "On file")), each) for each in found]
        captioned = []
        for (day, occasion), photo in sorted(dated, key=lambda row: row[0][0]):
            sender = f" by {photo.uploaded_by.name}" if photo.uploaded_by else ""
            filed = f"{photo.name}, uploaded {long_date(photo.uploaded_at)}{sender}."
            captioned.append((photo, f"{long_date(day)}. {sentence(occasion)} {filed}"))
        return captioned

    def _documents(self) -> list[Block]:
        rows = [
            [_lines(each.name, each.label), long_date(each.uploaded_at), each.sha256] for each in self.chosen.documents
        ]
        return _table(["File", "Uploaded", "SHA-256 of the original"], rows, widths="files")

    def _exhibits(self) -> list[Document]:
        """The PDFs filed as evidence or proof. Plans are listed, but too large to bind in."""
        filed = Q(violations__isnull=False) | Q(appeals__isnull=False) | Q(receipt_checks__isnull=False)
        is_pdf = Q(pages__isnull=False) | Q(name__iendswith=".pdf", shown_as="")  # A locked one's pages are not known.
        wanted = set(self.case.documents.filter(filed, is_pdf).values_list("pk", flat=True))
        return [each for each in self.chosen.documents if each.pk in wanted]

    def _shown(self, letter: Letter) -> list[Block]:
        return list(self.chosen.without_numbers(letter.content["blocks"]))

    def _letter(self, letter: Letter) -> bytes:
        shown = self._shown(letter)
        if shown == letter.content["blocks"] and not (self.public and letter.kind == CITATION):
            return files.read(pdf_of(letter))
        blocks = [
            {**block, "rows": [[name, "(left out)" if name == BIRTH_DATE else value] for name, value in block["rows"]]}
            if block["type"] == "facts"
            else block
            for block in shown
        ]
        return render_pdf(letter_html({**letter.content, "blocks": blocks}))


def _inspection(entry: Inspection) -> Block:
    rows = [["Inspector", entry.inspector], ["Phase", entry.phase], ["Weather", entry.weather]]
    rows += [
        [found["title"], _lines(Condition(found["condition"]).label, found.get("note", ""))] for found in entry.findings
    ]
    for repair in entry.repairs.all():
        done = f"done {long_date(repair.done_at)}" if repair.done_at else "not recorded as done"
        rows.append(["Repair", f"{repair} (due {long_date(repair.due_at)}, {done})"])
    rows += [["Notes", entry.notes], ["Struck as an error", entry.strike.reason if entry.is_struck else ""]]
    return _facts(f"{entry.title}, {date_and_time(entry.inspected_at)}", rows)


def _how_sent(delivery: Delivery) -> Iterator[str]:
    if delivery.state != Delivery.State.SENT or not delivery.sent_on:
        yield Delivery.State(delivery.state).label
    else:
        who = delivery.served_by or (delivery.sent_by.name if delivery.sent_by else "")
        yield f"{delivery.get_how_display()} {long_date(delivery.sent_on)}{who and f' by {who}'}"
    if delivery.returned_on:
        yield f"Came back {long_date(delivery.returned_on)}"
    if delivery.tracking_number:
        yield f"Tracking number {delivery.tracking_number}"
    if mail := delivery.mail:
        email = "Email" if delivery.how == Delivery.How.ONLINE else "Courtesy email"
        yield f"{email} sent {date_and_time(mail.sent_at)}" if mail.sent_at else f"{email} has not gone"


def _letter_title(letter: Letter) -> str:
    return f"{letter.title}, {long_date(letter.dated)}{' (withdrawn)' * letter.canceled}"


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _facts(heading: str, rows: list[list[str]]) -> Block:
    return {"type": "facts", "heading": heading, "rows": [row for row in rows if row[1]]}


def _table(columns: list[str], rows: list[list[str]], *, widths: str) -> list[Block]:
    """`widths` names a set in letter-print.css. Fitting the columns to their words takes longer than all the rest."""
    return [{"type": "table", "columns": columns, "rows": rows, "widths": widths}] if rows else []
