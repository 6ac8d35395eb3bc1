from django.urls import path

from portal.permits import changes, issuing, permit

urlpatterns = [
    path("permits/<slug:number>/", permit.permit, name="permit"),
    path("permits/<slug:number>/terms/", issuing.set_terms, name="set_terms"),
    path("permits/<slug:number>/issue/", issuing.issue, name="issue_permit"),
    path("permits/<slug:number>/plans.zip", permit.stamped_plans, name="permit_plans"),
    path("permits/<slug:number>/amend/", changes.amend, name="amend"),
    path("permits/<slug:number>/add-phase/", changes.add_phase, name="add_phase"),
    path("permits/<slug:number>/involuntary-transfer/", changes.involuntary_transfer, name="involuntary_transfer"),
]
