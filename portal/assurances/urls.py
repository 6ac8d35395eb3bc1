from django.urls import include, path

from portal.assurances import estimate, pages, paying, receiving, treasurer

_case = [
    path("", pages.tab, name="assurances"),
    path("estimate/", estimate.for_application, name="enter_estimate"),
    path("receive/", receiving.receive, name="receive_shared_assurance"),
    path("flag/", paying.flag, name="flag_for_attorney"),
    path("referral.pdf", paying.referral, name="attorney_referral"),
]

_permit = [
    path("", receiving.receive_assurance, name="receive_assurance"),
    path("estimate/", estimate.for_permit, name="revise_estimate"),
    path("increase/", receiving.increase, name="increase_assurance"),
    path("new-owner/", receiving.receive_replacement, name="receive_replacement"),
    path("notice/", paying.give_notice, name="give_draw_notice"),
]

_instrument = [
    path("add/", receiving.add_to, name="add_to_assurance"),
    path("allocate/", receiving.allocate, name="allocate_assurance"),
    path("renew/", receiving.renew, name="renew_assurance"),
    path("replace/", receiving.substitute, name="substitute_assurance"),
    path("lapse/", receiving.write_off, name="write_off_assurance"),
    path("payee/", paying.payee, name="assurance_payee"),
    path("release-unused/", paying.release_unused, name="release_unused_assurance"),
]

urlpatterns = [
    path("cases/<slug:number>/assurance/", include(_case)),
    path("permits/<slug:number>/assurance/", include(_permit)),
    path("assurances/<int:pk>/", include(_instrument)),
    path("assurances/notices/<int:pk>/draw/", paying.draw, name="draw_assurance"),
    path("assurances/notices/<int:pk>/withdraw/", paying.withdraw_notice, name="withdraw_draw_notice"),
    path("assurances/demands/<int:pk>/answer/", paying.answer_demand, name="answer_demand"),
    path("assurances/demands/<int:pk>/withdraw/", paying.withdraw_demand, name="withdraw_demand"),
    path("assurances/flags/<int:pk>/advice/", paying.clear_flag, name="clear_attorney_flag"),
    path("assurances/estimates/<int:pk>/", estimate.read, name="cost_estimate"),
    path("office/assurances/", treasurer.held, name="assurances_held"),
]
