from django.urls import path

from portal.settings import applicants, history, letterhead, wording

urlpatterns = [
    path("logo/", letterhead.logo, name="settings_logo"),
    path("logo/remove/", letterhead.remove_logo, name="remove_logo"),
    path("signers/", letterhead.signers, name="settings_signers"),
    path("signers/add/", letterhead.edit_signer, name="add_signer"),
    path("signers/<int:pk>/", letterhead.edit_signer, name="edit_signer"),
    path("signers/<int:pk>/remove/", letterhead.remove_signer, name="remove_signer"),
    path("signers/<int:pk>/default/", letterhead.default_signer, name="default_signer"),
    path("wording/", wording.index, name="settings_wording"),
    path("wording/<slug:kind>/", wording.edit, name="edit_wording"),
    path("wording/<slug:kind>/restore/", wording.restore, name="restore_wording"),
    path("applicants/", applicants.index, name="settings_applicants"),
    path("applicants/<int:pk>/deactivate/", applicants.deactivate, name="deactivate_applicant"),
    path("applicants/<int:pk>/reactivate/", applicants.reactivate, name="reactivate_applicant"),
    path("history/", history.history, name="settings_history"),
]
