from django.urls import include, path

from portal.applications import (
    answering,
    application,
    drafts,
    paper,
    permit_changes,
    repairs,
    screening,
    signing,
    starting,
)
from reviews import kinds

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
]

urlpatterns = [
    path("do-i-need-a-permit/", screening.question, name="screening"),
    path("do-i-need-a-permit/answer/", screening.answer, name="screening_answer"),
    path("do-i-need-a-permit/<slug:key>/", screening.question, name="screening_topic"),
    path("apply/", starting.start, name="start"),
    *(
        path(
            f"permits/<slug:number>/apply/{kind.replace('_', '-')}/",
            permit_changes.apply_for,
            {"kind": kind},
            name=f"apply_for_{kind}",
        )
        for kind in kinds.permit_changes()
    ),
    path("practices/<str:number>/apply/", repairs.apply, name="apply_for_repair"),
    path("practices/<str:number>/paper/", repairs.apply_on_paper, name="repair_on_paper"),
    path("cases/<slug:number>/apply/", starting.start_next, name="start_next"),
    path("cases/<slug:number>/paper/", paper.file_on_case, name="paper_on_case"),
    path("office/open-case/", paper.open_case, name="open_case"),
    path("office/paper/", paper.file_new, name="paper"),
    path("applications/<int:pk>/", include(_application)),
]
