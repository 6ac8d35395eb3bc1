"""Accounts, addresses and imports."""

WRITES = {
    "account_login": "none: it changes no record",
    "account_logout": "none: it changes no record",
    "account_signup": "page:change_address",
    "account_change_password": "page:account_change_password",
    "account_set_password": "page:account_change_password",
    "account_reset_password": "none: it only sends a link",
    "account_reset_password_from_key": "page:account_reset_password",
    "address": "none: it only sends a link",
    "change_address": "page:change_address",
    "confirm_address": "page:change_address",
    "correct_address": "page:correct_address",
    "record_consent": "page:withdraw_consent",
    "withdraw_consent": "page:record_consent",
    "invitation": "page:wrong_person",
    "claim": "page:wrong_person",
    "wrong_person": "page:invite_party",
    "join_staff": "page:change_staff",
    "import": "none: it only reads the file",
    "import_preview": "page:undo_import",
    "undo_import": "page:import",
}
