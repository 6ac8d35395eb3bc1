from django.urls import include, path

from portal.settings import applicants, fees, history, index, letterhead, lists, office, staff, two_factor, wording

_settings = [
    path("", index.index, name="settings"),
    path("office/", office.office, name="settings_office"),
    path("calendar/", office.calendar, name="settings_calendar"),
    path("calendar/add/", office.add_closed_day, name="add_closed_day"),
    path("calendar/<int:pk>/remove/", office.remove_closed_day, name="remove_closed_day"),
    path("mail/", office.mail, name="settings_mail"),
    path("fees/", fees.schedule, name="settings_fees"),
    path("fees/contribution/", fees.contribution_rate, name="contribution_rate"),
    path("staff/", staff.members, name="settings_staff"),
    path("staff/invite/", staff.invite, name="invite_staff"),
    path("staff/invitations/<int:pk>/cancel/", staff.cancel_invitation, name="cancel_staff_invitation"),
    path("staff/<int:pk>/", staff.change, name="change_staff"),
    path("two-factor/", two_factor.policy, name="settings_two_factor"),
    path("two-factor/reset/", two_factor.reset, name="reset_two_factor"),
    *(
        route
        for kept in (lists.CONTACTS, lists.LIBRARY)
        for route in (
            path(f"{kept.name}/", lists.show_list, {"kept": kept}, name=f"settings_{kept.name}"),
            path(f"{kept.name}/add/", lists.edit, {"kept": kept}, name=f"{kept.name}_add"),
            path(f"{kept.name}/<int:pk>/", lists.edit, {"kept": kept}, name=f"{kept.name}_edit"),
            path(f"{kept.name}/<int:pk>/remove/", lists.remove, {"kept": kept}, name=f"{kept.name}_remove"),
        )
    ),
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

urlpatterns = [
    path("office/contributions/", fees.contributions, name="contributions"),
    path("settings/", include(_settings)),
]
