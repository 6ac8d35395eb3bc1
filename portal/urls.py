from allauth.account import views as sign_in
from django.urls import URLPattern, include, path, re_path

from portal.accounts import joining, two_factor
from portal.api.calculators import api
from portal.api.design import router as engineering_routes
from portal.api.records import router as record_routes
from portal.api.shoreland import router as shoreland_routes
from portal.applications import answering, application, drafts, paper, signing, starting
from portal.cases import documents, my_cases, overview, people, staff_actions
from portal.fees import account
from portal.letters import copies, failed_mail, tray
from portal.permits import issuing, permit
from portal.public import pages, screening
from portal.reviews import checklist, comments, deadlines, decisions, review
from portal.search import case_list
from portal.settings import fees, lists, office, staff
from portal.settings import two_factor as two_factor_settings
from portal.shared import downloads, uploads
from portal.shared.rules import public, signed_in

api.add_router("", engineering_routes)
api.add_router("", shoreland_routes)
api.add_router("", record_routes)
_api_urls = api.urls
for _route in _api_urls[0]:
    assert isinstance(_route, URLPattern)
    public(_route.callback)

_public = [
    path("", pages.home, name="home"),
    path("healthz", pages.health, name="health"),
    path("fees/", pages.fee_schedule, name="fee_schedule"),
    path("forms/application.pdf", pages.blank_form, name="blank_form"),
    path("do-i-need-a-permit/", screening.question, name="screening"),
    path("do-i-need-a-permit/answer/", screening.answer, name="screening_answer"),
    path("do-i-need-a-permit/<slug:key>/", screening.question, name="screening_topic"),
    path("setup/<slug:token>/", joining.set_up, name="set_up"),
    path("join/<slug:token>/", joining.join_staff, name="join_staff"),
    path("invitations/<slug:token>/", joining.join_case, name="invitation"),
    path("claim/", joining.claim, name="claim"),
    path("api/v1/", _api_urls),
]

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

_case = [
    path("", overview.overview, name="case"),
    path("documents/", documents.documents, name="case_documents"),
    path("documents/add/", documents.upload, name="add_documents"),
    path("message/", overview.send_message, name="message"),
    path("note/", overview.add_note, name="note"),
    path("apply/", starting.start_next, name="start_next"),
    path("paper/", paper.file_on_case, name="paper_on_case"),
    path("people/", people.people, name="people"),
    path("people/add/", people.add, name="add_party"),
    path("people/code/", people.claim_code, name="claim_code"),
    path("account/", account.statement, name="account"),
    path("account/charge/", account.charge, name="charge"),
    path("account/payment/", account.payment, name="payment"),
    path("account/refund/", account.refund, name="refund"),
    path("account/invoice/", account.invoice, name="invoice"),
    path("hold/", staff_actions.place_hold, name="place_hold"),
    path("determination/", staff_actions.determine, name="determine"),
    path("split/", staff_actions.split_parcel, name="split_parcel"),
]

_application = [
    path("", application.application, name="application"),
    path("versions/<int:version>/", application.version, name="version"),
    path("checklist/", application.checklist, name="checklist"),
    path("checklist.pdf", application.checklist_pdf, name="checklist_pdf"),
    path("approved-plans.zip", application.approved_plans, name="approved_plans"),
    path("steps/<slug:key>/", drafts.step, name="step"),
    path("steps/<slug:key>/drop/", answering.drop_change, name="drop_change"),
    path("check/", signing.check_answers, name="check_answers"),
    path("ask-owner/", signing.ask_owner, name="ask_owner"),
    path("form.pdf", signing.form_to_sign, name="form_to_sign"),
    path("signed-form/", signing.upload_signed, name="upload_signed"),
    path("submitted/", signing.submitted, name="submitted"),
    path("answer/", answering.answer, name="answer"),
    path("withdraw/", answering.withdraw, name="withdraw"),
    path("refile/", starting.refile, name="refile"),
    path("assign/", review.assign, name="assign"),
    path("waive/", review.waive, name="waive"),
    path("meeting/", review.schedule_meeting, name="meeting"),
    path("time/", review.log_time, name="log_time"),
    path("comments/", comments.comment_desk, name="comments"),
    path("marks/", checklist.marks, name="marks"),
    path("ask/", decisions.ask_applicant, name="ask_applicant"),
    path("ask-agency/", decisions.ask_agency, name="ask_agency"),
    path("approve/", decisions.approve, name="approve"),
    path("disapprove/", decisions.disapprove, name="disapprove"),
    path("contribution/", decisions.add_contribution, name="add_contribution"),
    path("extension/", deadlines.extend, name="extend"),
    path("timely-notice/", deadlines.record_timely_notice, name="timely_notice"),
]

_permit = [
    path("", permit.permit, name="permit"),
    path("terms/", issuing.set_terms, name="set_terms"),
    path("assurance/", issuing.receive_assurance, name="receive_assurance"),
    path("issue/", issuing.issue, name="issue_permit"),
]

_records = [
    path("uploads/", uploads.upload, name="upload"),
    path("documents/<int:pk>/", downloads.document, name="document"),
    path("letters/<int:pk>/", downloads.letter, name="letter"),
    path("letters/<int:pk>/pdf/", downloads.letter_pdf, name="letter_pdf"),
    path("letters/<int:pk>/copies/<int:copy>/came-back/", copies.came_back, name="came_back"),
    path("letters/<int:pk>/copies/<int:copy>/stop-trying/", copies.stop_trying, name="stop_trying"),
    path("letters/<int:pk>/copies/<int:copy>/printout/", copies.outdated_printout, name="outdated_printout"),
    path("letters/<int:pk>/take-back/", decisions.take_back, name="take_back"),
    path("people/<int:pk>/", people.edit, name="edit_party"),
    path("people/<int:pk>/invite/", people.invite, name="invite_party"),
    path("people/<int:pk>/replace/", people.replace, name="replace_party"),
    path("people/<int:pk>/remove/", people.remove, name="remove_party"),
    path("account/<int:pk>/reverse/", account.reverse_entry, name="reverse_entry"),
    path("messages/<int:pk>/dismiss/", overview.dismiss_message, name="dismiss_message"),
    path("holds/<int:pk>/lift/", staff_actions.lift_hold, name="lift_hold"),
    path("requests/<int:pk>/answer/", decisions.agency_answer, name="agency_answer"),
    path("comments/<int:pk>/", comments.edit, name="edit_comment"),
    path("comments/<int:pk>/delete/", comments.delete, name="delete_comment"),
    path("comments/<int:pk>/close/", comments.close, name="close_comment"),
    path("comments/<int:pk>/carry/", comments.carry, name="carry_comment"),
]

_office = [
    path("cases/", case_list.all_cases, name="all_cases"),
    path("open-case/", paper.open_case, name="open_case"),
    path("paper/", paper.file_new, name="paper"),
    path("to-print/", tray.tray, name="tray"),
    path("mail/", failed_mail.listing, name="failed_mail"),
    path("mail/<int:pk>/give-up/", failed_mail.give_up, name="give_up"),
    path("deadlines/", deadlines.calendar_moves, name="calendar_moves"),
    path("contributions/", fees.contributions, name="contributions"),
]

_settings = [
    path("", office.index, name="settings"),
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
    path("two-factor/", two_factor_settings.policy, name="settings_two_factor"),
    path("two-factor/reset/", two_factor_settings.reset, name="reset_two_factor"),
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
]

urlpatterns = [
    *_public,
    path("accounts/", include(_accounts)),
    path("my-cases/", my_cases.my_cases, name="my_cases"),
    path("apply/", starting.start, name="start"),
    path("cases/<slug:number>/", include(_case)),
    path("applications/<int:pk>/", include(_application)),
    path("permits/<slug:number>/", include(_permit)),
    *_records,
    path("", include("portal.construction.urls")),
    path("", include("portal.assurances.urls")),
    path("", include("portal.bmps.urls")),
    path("", include("portal.enforcement.urls")),
    path("", include("portal.design.urls")),
    path("", include("portal.permits.urls")),
    path("", include("portal.shoreland.urls")),
    path("", include("portal.reports.urls")),
    path("", include("portal.jobs.urls")),
    path("", include("portal.accounts.urls")),
    path("", include("portal.search.urls")),
    path("", include("portal.today.urls")),
    path("", include("portal.corrections.urls")),
    path("office/", include(_office)),
    path("settings/", include(_settings)),
]
