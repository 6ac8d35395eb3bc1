"""What the latest correction on a case left behind."""

from tests.cases.steps import text_of


def last_correction(case):
    return text_of(case.letters.filter(kind="record_corrected").last())


def on_timeline(case):
    return case.events.filter(kind="corrected").order_by("pk").last().detail
