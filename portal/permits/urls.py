from django.urls import path

from ordinance.review import PERMIT_CHANGES
from portal.applications import permit_changes
from portal.permits import changes, plans

urlpatterns = [
    *(
        path(
            f"permits/<slug:number>/apply/{kind.replace('_', '-')}/",
            permit_changes.apply_for,
            {"kind": kind},
            name=f"apply_for_{kind}",
        )
        for kind in PERMIT_CHANGES
    ),
    path("permits/<slug:number>/plans.zip", plans.stamped_plans, name="permit_plans"),
    path("permits/<slug:number>/amend/", changes.amend, name="amend"),
    path("permits/<slug:number>/add-phase/", changes.add_phase, name="add_phase"),
    path("permits/<slug:number>/involuntary-transfer/", changes.involuntary_transfer, name="involuntary_transfer"),
]
