"""Letters about letters, and those that need no paper."""

from cases.letters.rules import receipts, stays_true

receipts("receipt", "answer_receipt", "payment_receipt")
stays_true("sent_in_error")
