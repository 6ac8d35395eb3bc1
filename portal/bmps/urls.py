from django.urls import include, path

from portal.bmps import agreement, agreement_review, close_out, inventory, upkeep

_case = [
    path("agreement/", agreement.overview, name="agreement"),
    path("agreement/details/", agreement.edit, name="edit_agreement"),
    path("agreement/draft.pdf", agreement.draft_pdf, name="agreement_draft"),
    path("agreement/send-draft/", agreement.send_draft, name="send_drafted_agreement"),
    path("agreement/send/", agreement.send_own, name="send_own_agreement"),
    path("practices/", inventory.on_case, name="case_practices"),
    path("practices/add/", inventory.add, name="add_practice"),
    path("practices/add-existing/", inventory.add_existing, name="add_existing_practice"),
]
_agreement = [
    path("review/", agreement_review.review, name="review_agreement"),
    path("reopen/", agreement.reopen, name="reopen_agreement"),
    path("withdraw/", agreement.withdraw, name="withdraw_agreement"),
    path("recorded/", agreement_review.record, name="record_agreement"),
    path("easement/", agreement_review.record_related, name="record_easement"),
    path("modify/", agreement_review.propose, name="modify_agreement"),
]
_practice = [
    path("", inventory.record, name="practice"),
    path("change/", inventory.edit, name="edit_practice"),
    path("remove/", inventory.remove, name="remove_practice"),
    path("responsible/", inventory.change_responsible, name="practice_responsible"),
    path("schedule/", inventory.schedule, name="practice_schedule"),
    path("inspect/", upkeep.inspect, name="inspect_practice"),
    path("require/", upkeep.require, name="require_upkeep"),
    path("work/", upkeep.record_work, name="record_upkeep_work"),
]
_permit = [
    path("close-out/ask/", close_out.ask, name="ask_for_close_out"),
    path("close-out/", close_out.checklist, name="close_out"),
    path("close-out/<slug:key>/send/", close_out.submit_evidence, name="submit_evidence"),
    path("close-out/<slug:key>/finding/", close_out.decide_condition, name="decide_condition"),
    path("terminate/", close_out.terminate, name="terminate"),
]

urlpatterns = [
    path("sample-agreement.pdf", agreement.sample, name="sample_agreement"),
    path("cases/<str:number>/", include(_case)),
    path("permits/<str:number>/", include(_permit)),
    path("agreements/<int:pk>/", include(_agreement)),
    path("modifications/<int:pk>/adopt/", agreement_review.adopt, name="adopt_modification"),
    path("modifications/<int:pk>/drop/", agreement_review.drop, name="drop_modification"),
    path("modifications/<int:pk>/modification.pdf", agreement_review.recordable, name="modification_pdf"),
    path("practices/", inventory.inventory, name="practices"),
    path("practices/add/", inventory.add_older, name="add_older_practice"),
    path("practices/<str:number>/", include(_practice)),
    path("upkeep-notices/<int:pk>/answer/", upkeep.answer, name="answer_upkeep_notice"),
    path("upkeep-notices/<int:pk>/decide/", upkeep.decide, name="decide_upkeep_notice"),
    path("upkeep-work/<int:pk>/charge/", upkeep.charge, name="charge_for_upkeep"),
    path("special-charges/", upkeep.charges, name="special_charges"),
    path("special-charges/<str:number>/", upkeep.charge_outcome, name="special_charge_outcome"),
]
