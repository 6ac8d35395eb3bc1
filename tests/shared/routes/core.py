"""Public pages, accounts, applications, the review desk, permits and settings."""

from datetime import date

from cases.models import ClosedDay, Contact, Mail
from cases.services import holds, notes, parties
from cases.services.accounts import invitations
from cases.services.fees import account
from office.accounts import staff
from ordinance.review import Kind
from reviews.models import StandardText
from tests.reviews import support
from tests.shared.routes import (
    ADMINISTRATOR,
    APPLICANT,
    CLERK,
    DESK,
    EVERYONE,
    FIELD,
    NOBODY,
    ON_CASE,
    OWNER,
    REPRESENTATIVE,
    REVIEWER,
    SIGNED_IN,
    STAFF,
    Route,
    each,
    office,
)


def build(scene):
    village, case, application = scene.village, scene.case, scene.application
    clerk, owner = village.by(village.clerk), village.by(village.owner)
    scene.comment = support.comment(village, application, "Show the stockpile.")
    scene.letter = support.ask_county(village, application)
    scene.request = application.requests.get()
    scene.hold = holds.place(case, blocks="termination", reason="Road repair.", **clerk)
    account.charge(case, description="Copies", cents=500, **clerk)
    scene.entry = case.account.get()
    scene.filed_document = case.documents.filter(submissions__application=application).first()
    scene.private_document = village.upload(by=village.clerk)
    notes.add_note(case, text="Private.", documents=[scene.private_document], **clerk)
    scene.message = notes.send_message(case, text="May I start?", **owner)
    scene.loose_upload = village.upload()
    scene.draft = village.draft(Kind.CERTIFICATION, case=case)
    scene.claim_letter = invitations.print_claim_code(village.file_on_paper().case, **clerk)

    scene.approved = village.file()
    scene.people_join(scene.approved.case)
    scene.permit = village.approve_permit(scene.approved)

    invited = parties.add(case, role="inspector", details={"name": "Ina", "email": "ina@example.org"}, **owner)
    scene.case_token = invitations.invite(invited, **owner)
    administrator = village.by(village.administrator)
    scene.staff_token = staff.invite(name="Nina", email="nina@example.org", roles=["clerk"], **administrator)
    scene.staff_invitation = staff.open_invitation(scene.staff_token)
    scene.closed_day = ClosedDay.objects.create(day=date(2027, 7, 5), name="Holiday")
    scene.contact = Contact.objects.first()
    scene.standard_text = StandardText.objects.create(use="comment", title="Fence", text="Show the silt fence.")
    scene.mail = case.mail.first()
    Mail.objects.filter(pk=scene.mail.pk).update(state=Mail.State.QUEUED, error="No such user")


CASE, APPLICATION, DRAFT, PERMIT = "{case.number}", "{application.pk}", "{draft.pk}", "{permit.number}"
LIST_KEEPERS = office(DESK | ADMINISTRATOR)

ROUTES = [
    # Public pages and accounts
    *each(EVERYONE, "home health fee_schedule blank_form screening screening_answer"),
    Route("screening_topic", EVERYONE, "ground"),
    *each(EVERYONE, "api:deadline api:screen api:openapi-json"),
    *each(NOBODY, "api:api-root demo demo_today demo_mail"),
    Route("demo_as", NOBODY, "clerk"),
    Route("set_up", NOBODY, "spent"),
    Route("join_staff", EVERYONE, "{staff_token}"),
    Route("invitation", EVERYONE, "{case_token}"),
    *each(EVERYONE, "account_login account_logout account_signup account_inactive account_reset_password"),
    *each(EVERYONE, "account_reset_password_done account_reset_password_from_key_done"),
    Route("account_reset_password_from_key", EVERYONE, "1", "wrong"),
    *each(SIGNED_IN, "account_change_password account_set_password claim my_cases start upload"),
    # A case
    *each(ON_CASE, "case case_documents add_documents message people account", CASE),
    Route("note", STAFF, CASE),
    Route("dismiss_message", STAFF, "{message.pk}"),
    Route("start_next", APPLICANT, CASE),
    Route("add_party", OWNER | DESK, CASE),
    *each(DESK, "paper_on_case claim_code charge invoice place_hold split_parcel", CASE),
    *each(CLERK, "payment refund", CASE),
    Route("determine", REVIEWER, CASE),
    Route("edit_party", OWNER | DESK | REPRESENTATIVE, "{representative.pk}"),
    *each(OWNER | DESK, "invite_party replace_party remove_party", "{representative.pk}"),
    Route("reverse_entry", DESK, "{entry.pk}"),
    Route("lift_hold", DESK, "{hold.pk}"),
    Route("records_to_correct", STAFF, "{case.number}"),
    Route("correct", DESK, "site", "{case.pk}"),
    # Files and letters
    Route("document", ON_CASE, "{filed_document.pk}"),
    Route("document", STAFF, "{private_document.pk}"),
    Route("document", OWNER, "{loose_upload.pk}"),
    *each(ON_CASE, "letter letter_pdf", "{letter.pk}"),
    Route("letter", office(STAFF), "{claim_letter.pk}"),
    Route("take_back", REVIEWER, "{letter.pk}"),
    *each(DESK, "came_back stop_trying outdated_printout", "{letter.pk}", "{letter.addressed.pk}"),
    # A draft, which staff cannot see
    *each(APPLICANT, "application checklist check_answers ask_owner form_to_sign upload_signed withdraw", DRAFT),
    Route("step", APPLICANT, DRAFT, "site"),
    Route("approve", NOBODY, DRAFT),
    # A filed application
    *each(ON_CASE, "application checklist checklist_pdf", APPLICATION),
    Route("version", ON_CASE, APPLICATION, "1"),
    Route("approved_plans", ON_CASE, "{approved.pk}"),
    Route("step", APPLICANT | DESK, APPLICATION, "site"),
    Route("drop_change", APPLICANT | DESK, APPLICATION, "site"),
    *each(APPLICANT, "submitted refile", APPLICATION),
    *each(APPLICANT | DESK, "answer withdraw", APPLICATION),
    *each(STAFF, "assign comments marks", APPLICATION),
    *each(DESK, "meeting extend timely_notice", APPLICATION),
    *each(REVIEWER, "waive log_time ask_applicant ask_agency approve disapprove add_contribution", APPLICATION),
    Route("agency_answer", DESK, "{request.pk}"),
    *each(REVIEWER, "edit_comment delete_comment close_comment carry_comment", "{comment.pk}"),
    # A permit
    *each(ON_CASE, "permit close_out", PERMIT),
    Route("set_terms", REVIEWER, PERMIT),
    *each(DESK, "receive_assurance issue_permit", PERMIT),
    Route("submit_evidence", APPLICANT | DESK, PERMIT, "as_built"),
    Route("decide_condition", FIELD, PERMIT, "as_built"),
    Route("terminate", CLERK, PERMIT),
    # The office
    *each(office(STAFF), "all_cases failed_mail calendar_moves contributions"),
    *each(office(DESK), "open_case paper tray"),
    Route("give_up", DESK, "{mail.pk}"),
    *each(LIST_KEEPERS, "settings settings_contacts contacts_add settings_library library_add"),
    *each(LIST_KEEPERS, "contacts_edit contacts_remove", "{contact.pk}"),
    *each(LIST_KEEPERS, "library_edit library_remove", "{standard_text.pk}"),
    *each(office(ADMINISTRATOR), "settings_office settings_calendar add_closed_day settings_mail settings_fees"),
    *each(office(ADMINISTRATOR), "contribution_rate settings_staff invite_staff"),
    Route("remove_closed_day", office(ADMINISTRATOR), "{closed_day.pk}"),
    Route("cancel_staff_invitation", office(ADMINISTRATOR), "{staff_invitation.pk}"),
    Route("change_staff", office(ADMINISTRATOR), "{village.clerk.pk}"),
]
