"""Which section of the manual each page's Help link opens."""

from functools import partial
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from portal.help.manual import APPLICANTS, OFFICE, address_of

# Each value is the section for the applicant's side and the one for staff. Where one is empty, both get the other.
Sections = tuple[str, str]

_ACCOUNT = ("account#email-address-and-password", "")
_CASE = ("following#see-where-it-stands", "first-day#read-a-case")
_FEES = ("following#pay-the-fee", "fees")
_SEARCH = ("", "finding#search")

_BY_SUBJECT: dict[str, Sections] = {
    "account": _ACCOUNT,  # allauth's pages.
    "accounts": _ACCOUNT,
    "api": ("account#api-tokens", ""),
    "applications": ("applying#fill-in-the-application", "reviewing#review-it"),
    "assurances": ("building#get-the-permit", "assurances"),
    "audit": ("", "corrections#check-the-record"),
    "backup": ("", "backups"),
    "bmps": ("building#ponds-and-their-agreement", "ponds#inspect-and-require-upkeep"),
    "cases": _CASE,
    "construction": ("building#start-work-and-inspect-the-site", "construction"),
    "corrections": ("following#add-or-remove-people", "corrections#correct-a-record"),
    "design": ("design", "reviewing#check-the-design"),
    "enforcement": ("problems#if-you-get-a-notice", "enforcement#pursue-a-violation"),
    "exports": ("", "reports#export-everything"),
    "fees": _FEES,
    "imports": ("", "reports#import-a-spreadsheet"),
    "jobs": _CASE,
    "letters": ("following#see-where-it-stands", "letters"),
    "maps": ("applying#fill-in-the-application", "finding#use-the-map"),
    "permits": ("building#get-the-permit", "permits"),
    "public": ("applying#find-out-what-you-need", ""),
    "reports": ("", "reports#run-a-report"),
    "reviews": ("following#answer-a-request", "reviewing#review-it"),
    "search": _SEARCH,
    "settings": ("", "settings"),
    "shared": _CASE,
    "shoreland": ("applying#lots-near-water", ""),
    "today": ("", "first-day#work-from-today"),
}

# Pages whose job is not their subject's main one, by the names of their URLs.
_EXCEPTIONS: dict[str, Sections] = {
    "home": ("applying", "first-day"),
    "set_up": ("", "settings"),
    "join_staff": ("", "first-day"),
    "subscriptions new_feed revoke_feed": ("", "first-day#get-your-list-by-email-or-in-a-calendar"),
    "mfa_authenticate two_factor two_factor_set_up two_factor_off recovery_codes new_recovery_codes": (
        "account#two-factor-sign-in",
        "",
    ),
    "my_cases": ("following", ""),
    "start claim": ("applying#fill-in-the-application", ""),
    "check_answers ask_owner upload_signed submitted": ("applying#sign-and-submit", ""),
    "application version": ("following#see-where-it-stands", "reviewing#review-it"),
    "answer withdraw refile": ("following#answer-a-request", "paper"),
    "paper paper_on_case open_case claim_code record_consent withdraw_consent repair_on_paper": ("", "paper"),
    "invitation people add_party edit_party invite_party replace_party remove_party wrong_person": (
        "following#add-or-remove-people",
        "",
    ),
    "fee_schedule": _FEES,
    "approve disapprove take_back add_contribution": ("", "reviewing#decide"),
    "extend timely_notice determine": ("", "reviewing#put-the-clock-right"),
    "calendar_moves release_rates settings_enforcement": ("", "settings#finish-the-list"),
    "letter": ("following#see-where-it-stands", "letters"),
    "came_back stop_trying": ("", "letters#when-a-letter-comes-back"),
    "failed_mail give_up": ("", "letters#when-email-fails"),
    "amend add_phase involuntary_transfer apply_for_amendment apply_for_plan_change apply_for_transfer "
    "apply_for_partial_release": ("building#change-the-permit", "permits#change-it"),
    "close_out ask_for_close_out submit_evidence decide_condition terminate": (
        "building#close-out",
        "permits#close-it-out",
    ),
    "receive_assurance": ("", "assurances#receive-and-release-it"),
    "give_draw_notice draw_assurance answer_demand withdraw_demand withdraw_draw_notice flag_for_attorney": (
        "",
        "assurances#draw-on-it",
    ),
    "assurances_held": ("", "assurances#reconcile-with-the-treasurer"),
    "field_log": ("building#inspect-without-a-signal", ""),
    "village_inspection find_stabilized approve_removal": ("", "construction#inspect-a-site"),
    "agreement edit_agreement send_drafted_agreement send_own_agreement review_agreement record_agreement "
    "record_easement reopen_agreement withdraw_agreement modify_agreement adopt_modification drop_modification": (
        "building#ponds-and-their-agreement",
        "ponds#approve-the-agreement",
    ),
    "report report_sent": ("problems#report-a-problem", ""),
    "register register_orders permit_status": ("problems#report-a-problem", "finding#the-public-register"),
    "enforcement take_complaint complaint link_complaint complaint_case add_complaint dismiss_complaint": (
        "",
        "enforcement#take-a-complaint",
    ),
    "how_to_appeal appeal appeal_from_outside appeal_on_case withdraw_appeal match_appeal choose_appeal_case "
    "return_appeal certify_peril send_appeal_record set_hearing record_publication decide_appeal appeal_carried_out "
    "record_court_order": ("problems#appeal-a-decision", "enforcement#handle-an-appeal"),
    "all_cases all_permits split_parcel": _SEARCH,
    "settings_staff invite_staff change_staff correct_address settings_two_factor reset_two_factor "
    "settings_applicants deactivate_applicant reactivate_applicant": ("", "settings#staff-and-accounts"),
    "settings_logo settings_signers add_signer edit_signer default_signer settings_wording edit_wording": (
        "",
        "settings#letterhead-and-wording",
    ),
    "restored skip_numbers lost_notice": ("", "backups#after-a-restore"),
}
BY_NAME = {name: sections for names, sections in _EXCEPTIONS.items() for name in names.split()}


def section_for(name: str, module: str, *, staff: bool) -> str | None:
    """For the URL of this name, whose view is in this module."""
    subject = module.partition(".")[2].partition(".")[0]
    if not (sections := BY_NAME.get(name) or _BY_SUBJECT.get(subject)):
        return None
    theirs, ours = sections
    return f"{OFFICE}/{ours}" if ours and (staff or not theirs) else f"{APPLICANTS}/{theirs}"


def help_link(request: HttpRequest) -> dict[str, Any]:
    """A context processor. The link is worked out only if a template shows it."""
    return {"help_url": partial(_address, request)}


def _address(request: HttpRequest) -> str:
    match, can = request.resolver_match, getattr(request, "can", None)
    # On their own case, a member of staff is an applicant.
    staff = can.staff if can else bool(getattr(request.user, "roles", None))
    section = match and section_for(match.view_name, match.func.__module__, staff=staff)
    return address_of(section) if section else reverse("help")
