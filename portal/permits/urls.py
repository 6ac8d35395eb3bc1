from django.urls import path

from ordinance.review import PERMIT_CHANGES
from portal.changes import applying, deciding, plans

urlpatterns = [
    *(
        path(
            f"permits/<slug:number>/apply/{kind.replace('_', '-')}/",
            applying.apply_for,
            {"kind": kind},
            name=f"apply_for_{kind}",
        )
        for kind in PERMIT_CHANGES
    ),
    path("permits/<slug:number>/plans.zip", plans.stamped_plans, name="permit_plans"),
    path("permits/<slug:number>/amend/", deciding.amend, name="amend"),
    path("permits/<slug:number>/add-phase/", deciding.add_phase, name="add_phase"),
    path("permits/<slug:number>/involuntary-transfer/", deciding.involuntary_transfer, name="involuntary_transfer"),
]
