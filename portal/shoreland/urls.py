from django.urls import path

from portal.shoreland import calculator, permit

urlpatterns = [
    path("shoreland/", calculator.calculator, name="shoreland"),
    path("shoreland/permits/<slug:number>/", permit.show_permit, name="shoreland_permit"),
    path("shoreland/permits/<slug:number>/instrument/", permit.record_instrument, name="record_instrument"),
    path("shoreland/permits/<slug:number>/issue/", permit.issue, name="issue_shoreland_permit"),
]
