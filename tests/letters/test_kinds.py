from cases.letters import rules
from cases.letters.rewording import catalog

# Handouts, emails and parts of other papers: none is kept as a case's letter.
NOT_LETTERS = {
    *["design_summary", "statement", "checklist", "blank_form", "treasurers_statement", "attorney_referral", "placard"],
    *["inspection_log", "appeal_form", "public_notice", "citation_options", "how_to_appeal", "front", "left_out"],
    *[
        "upkeep_answered",
        "upkeep_inspection_due",
        "upkeep_overdue",
        "appeal_returned",
        "appeal_reopened",
        "address_changed",
    ],
}


def test_every_kind_of_letter_says_what_keeps_it_true():
    letters = {kind for kind, entry in catalog().items() if not (entry.is_email or entry.is_piece)} - NOT_LETTERS
    unruled = [kind for kind in letters if not (rules.rules_for(kind).check or rules.rules_for(kind).stays_true)]
    assert sorted(unruled) == []
