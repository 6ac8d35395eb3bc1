from django.urls import include, path

from portal.design import public, reviewing, summaries

_summary = [
    path("", summaries.overview, name="design"),
    path("copy/", summaries.copy_in, name="design_copy"),
    path("discard/", summaries.discard, name="design_discard"),
    path("record/", summaries.put_on_record, name="design_record"),
    path("exemption/", summaries.exemption, name="design_exemption"),
    path("mark/", reviewing.mark, name="design_mark"),
    path("accept/", reviewing.accept, name="design_accept"),
    path("stricter/", reviewing.stricter, name="design_stricter"),
    path("<slug:key>/", summaries.topic, name="design_topic"),
]

urlpatterns = [
    path("design-check/", public.overview, name="design_check"),
    path("design-check/clear/", public.clear, name="design_check_clear"),
    path("design-check/<slug:key>/", public.topic, name="design_check_topic"),
    path("applications/<int:pk>/design/", include(_summary)),
    path("settings/release-rates/", reviewing.rates, name="release_rates"),
    path("settings/release-rates/add/", reviewing.edit_rate, name="release_rate_add"),
    path("settings/release-rates/<int:pk>/", reviewing.edit_rate, name="release_rate_edit"),
    path("settings/release-rates/<int:pk>/remove/", reviewing.remove_rate, name="release_rate_remove"),
]
