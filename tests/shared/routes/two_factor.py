"""Two-factor sign-in."""

from tests.shared.routes import ADMINISTRATOR, EVERYONE, SIGNED_IN, each, office


def build(scene):
    pass


ROUTES = [
    *each(EVERYONE, "mfa_authenticate"),
    *each(SIGNED_IN, "two_factor two_factor_set_up recovery_codes new_recovery_codes two_factor_off"),
    *each(office(ADMINISTRATOR), "settings_two_factor reset_two_factor"),
]
