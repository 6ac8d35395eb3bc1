from django.urls import path

from portal.corrections import pages

urlpatterns = [
    path("cases/<slug:number>/correct/", pages.records, name="records_to_correct"),
    path("correct/<slug:slug>/<int:pk>/", pages.correct, name="correct"),
]
