from django.urls import path

from portal.accounts import addresses, on_a_case

urlpatterns = [
    path("accounts/email/", addresses.address, name="address"),
    path("accounts/email/change/", addresses.change, name="change_address"),
    path("accounts/email/confirm/<slug:token>/", addresses.confirm, name="confirm_address"),
    path("accounts/<int:pk>/email/", addresses.correct, name="correct_address"),
    path("people/<int:pk>/consent/", on_a_case.record_consent, name="record_consent"),
    path("people/<int:pk>/consent/withdraw/", on_a_case.withdraw_consent, name="withdraw_consent"),
    path("people/<int:pk>/wrong-person/", on_a_case.take_back, name="wrong_person"),
]
