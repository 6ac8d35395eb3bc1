from allauth.account import views as sign_in
from django.urls import include, path, re_path

from portal.accounts import addresses, joining, on_a_case, two_factor
from portal.shared.rules import public, signed_in

_accounts = [
    path("login/", public(sign_in.login), name="account_login"),
    path("logout/", public(sign_in.logout), name="account_logout"),
    path("signup/", public(sign_in.signup), name="account_signup"),
    path("inactive/", public(sign_in.account_inactive), name="account_inactive"),
    path("password/change/", signed_in(sign_in.password_change), name="account_change_password"),
    path("password/set/", signed_in(sign_in.password_set), name="account_set_password"),
    path("password/reset/", public(sign_in.password_reset), name="account_reset_password"),
    path("password/reset/done/", public(sign_in.password_reset_done), name="account_reset_password_done"),
    path(
        "password/reset/key/done/",
        public(sign_in.password_reset_from_key_done),
        name="account_reset_password_from_key_done",
    ),
    re_path(
        r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
        public(sign_in.password_reset_from_key),
        name="account_reset_password_from_key",
    ),
    path("login/code/", two_factor.enter_code, name="mfa_authenticate"),
    path("two-factor/", two_factor.overview, name="two_factor"),
    path("two-factor/set-up/", two_factor.set_up, name="two_factor_set_up"),
    path("two-factor/codes/", two_factor.recovery_codes, name="recovery_codes"),
    path("two-factor/codes/new/", two_factor.new_recovery_codes, name="new_recovery_codes"),
    path("two-factor/off/", two_factor.turn_off, name="two_factor_off"),
]

urlpatterns = [
    path("setup/<slug:token>/", joining.set_up, name="set_up"),
    path("join/<slug:token>/", joining.join_staff, name="join_staff"),
    path("invitations/<slug:token>/", joining.join_case, name="invitation"),
    path("claim/", joining.claim, name="claim"),
    path("accounts/email/", addresses.address, name="address"),
    path("accounts/email/change/", addresses.change, name="change_address"),
    path("accounts/email/confirm/<slug:token>/", addresses.confirm, name="confirm_address"),
    path("accounts/<int:pk>/email/", addresses.correct, name="correct_address"),
    path("people/<int:pk>/consent/", on_a_case.record_consent, name="record_consent"),
    path("people/<int:pk>/consent/withdraw/", on_a_case.withdraw_consent, name="withdraw_consent"),
    path("people/<int:pk>/wrong-person/", on_a_case.take_back, name="wrong_person"),
    path("accounts/", include(_accounts)),
]
