from django.urls import path

from portal.imports import pages

urlpatterns = [
    path("office/import/", pages.start, name="import"),
    path("office/import/<slug:kind>/template/", pages.blank, name="import_template"),
    path("office/import/<slug:kind>/<int:pk>/", pages.preview, name="import_preview"),
    path("office/imports/<int:pk>/undo/", pages.undo, name="undo_import"),
]
