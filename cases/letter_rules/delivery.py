"""Letters about letters and corrections, and those that need no paper."""

from datetime import datetime

from cases.letters.rules import checked, receipts, restate, stays_true
from cases.letters.wording import Text
from cases.models import Letter
from cases.services.fees.account import with_balance

receipts("receipt", "answer_receipt", "payment_receipt")
stays_true("sent_in_error")


@checked("record_corrected")
def _correction(letter: Letter, now: datetime) -> Text:
    text = restate(letter)
    return with_balance(text, letter.case) if any("balance" in block for block in text.blocks) else text
