from django.urls import include, path

from portal.enforcement import (
    appealing,
    citations,
    complaints,
    hearings,
    pages,
    remedies,
    reporting,
    serving,
    settings,
    violations,
)

_complaint = [
    path("", complaints.complaint, name="complaint"),
    path("link/", complaints.link, name="link_complaint"),
    path("open-case/", complaints.open_case, name="complaint_case"),
    path("add/", complaints.add_to_violation, name="add_complaint"),
    path("dismiss/", complaints.dismiss, name="dismiss_complaint"),
]

_case = [
    path("enforcement/", pages.case_tab, name="case_enforcement"),
    path("enforcement/open/", violations.open_violation, name="open_violation"),
    path("enforcement/pass-over/", violations.pass_over, name="pass_over"),
    path("landowner/", complaints.name_landowner, name="name_landowner"),
    path("appeal/", appealing.appeal_on_case, name="appeal_on_case"),
    path("appeal/<slug:appeal_number>/", hearings.match, name="match_appeal"),
    path("case-file.pdf", pages.full_file, name="case_file"),
    path("public-records-copy.pdf", pages.public_file, name="public_case_file"),
]

_violation = [
    path("", pages.violation, name="violation"),
    path("evidence/", violations.add_evidence, name="violation_evidence"),
    path("notice/", serving.write_notice, name="violation_notice"),
    path("fixed/", violations.report_fix, name="report_fix"),
    path("check/", violations.verify, name="verify_fix"),
    path("dismiss/", violations.dismiss, name="dismiss_violation"),
    path("stop-work/", remedies.stop_work, name="stop_work"),
    path("revoke/", remedies.revoke, name="revoke_permit"),
    path("repair/", remedies.order_repair, name="order_repair"),
    path("emergency/", remedies.emergency, name="emergency_work"),
    path("forfeitures/", remedies.state_forfeitures, name="state_forfeitures"),
    path("refer/", remedies.refer, name="refer_violation"),
    path("cite/", citations.cite, name="cite"),
]

_citation = [
    path("deposit/", citations.take_deposit, name="take_deposit"),
    path("reverse-deposit/", citations.reverse_deposit, name="reverse_deposit"),
    path("court-date/", citations.move_court_date, name="move_court_date"),
    path("outcome/", citations.record_outcome, name="citation_outcome"),
]

_appeal = [
    path("", appealing.appeal, name="appeal"),
    path("withdraw/", appealing.withdraw, name="withdraw_appeal"),
    path("case/", hearings.choose_case, name="choose_appeal_case"),
    path("files/<int:pk>/", appealing.attachment, name="appeal_attachment"),
    path("letters/<int:pk>.pdf", appealing.letter, name="appeal_letter"),
    path("court/", hearings.record_court_order, name="record_court_order"),
    path("return/", hearings.send_back, name="return_appeal"),
    path("peril/", hearings.certify_peril, name="certify_peril"),
    path("record/", hearings.send_record, name="send_appeal_record"),
    path("hearing/", hearings.set_hearing, name="set_hearing"),
    path("public-notice.pdf", hearings.newspaper_notice, name="newspaper_notice"),
    path("published/", hearings.record_publication, name="record_publication"),
    path("decision/", hearings.decide, name="decide_appeal"),
    path("carried-out/", hearings.note_carried_out, name="appeal_carried_out"),
]

_settings = [
    path("", settings.index, name="settings_enforcement"),
    path("offices/", settings.offices, name="settings_legal_offices"),
    path("appeals/", settings.appeal_limit, name="settings_appeal_limit"),
    path("deposits/", settings.deposits, name="settings_deposits"),
    path("officers/add/", settings.authorize, name="authorize_officer"),
    path("officers/<int:pk>/end/", settings.end_authority, name="end_authority"),
]

urlpatterns = [
    path("report/", reporting.report, name="report"),
    path("report/sent/", reporting.sent, name="report_sent"),
    path("appeal/", appealing.how_to_appeal, name="how_to_appeal"),
    path("appeal/new/", appealing.appeal_from_outside, name="appeal_from_outside"),
    path("forms/appeal.pdf", appealing.paper_form, name="appeal_form"),
    path("office/enforcement/", pages.office_list, name="enforcement"),
    path("office/enforcement/complaint/", complaints.take, name="take_complaint"),
    path("office/enforcement/site/", complaints.open_site, name="open_site"),
    path("evidence/<int:pk>/", complaints.photo, name="evidence_photo"),
    path("letters/<int:pk>/service/", serving.record_service, name="record_service"),
    path("letters/<int:pk>/receipt/", serving.check_receipt, name="check_receipt"),
    path("orders/<int:pk>/placard.pdf", remedies.placard, name="stop_work_placard"),
    path("orders/<int:pk>/lift/", remedies.lift, name="lift_order"),
    path("emergency-work/<int:pk>/cost/", remedies.recover, name="recover_cost"),
    path("emergency-costs/<int:pk>/draw/", remedies.draw, name="draw_cost"),
    path("referrals/<int:pk>/news/", remedies.record_result, name="referral_result"),
    path("complaints/<int:pk>/", include(_complaint)),
    path("cases/<slug:number>/", include(_case)),
    path("violations/<slug:number>/", include(_violation)),
    path("citations/<slug:number>/", include(_citation)),
    path("appeals/<slug:number>/", include(_appeal)),
    path("settings/enforcement/", include(_settings)),
]
