"""Each subject lists its own addresses. None may match another subject's, so their order does not matter."""

from django.urls import include, path

urlpatterns = [
    path("", include("portal.accounts.urls")),
    path("", include("portal.api.urls")),
    path("", include("portal.applications.urls")),
    path("", include("portal.assurances.urls")),
    path("", include("portal.audit.urls")),
    path("", include("portal.backup.urls")),
    path("", include("portal.bmps.urls")),
    path("", include("portal.cases.urls")),
    path("", include("portal.construction.urls")),
    path("", include("portal.corrections.urls")),
    path("", include("portal.design.urls")),
    path("", include("portal.enforcement.urls")),
    path("", include("portal.exports.urls")),
    path("", include("portal.fees.urls")),
    path("", include("portal.help.urls")),
    path("", include("portal.imports.urls")),
    path("", include("portal.jobs.urls")),
    path("", include("portal.letters.urls")),
    path("", include("portal.maps.urls")),
    path("", include("portal.permits.urls")),
    path("", include("portal.public.urls")),
    path("", include("portal.reports.urls")),
    path("", include("portal.reviews.urls")),
    path("", include("portal.search.urls")),
    path("", include("portal.settings.urls")),
    path("", include("portal.shared.urls")),
    path("", include("portal.shoreland.urls")),
    path("", include("portal.today.urls")),
]
