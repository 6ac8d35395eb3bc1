from django.urls import include, path

from portal.cases import documents, my_cases, overview, people, staff_actions

_case = [
    path("", overview.overview, name="case"),
    path("documents/", documents.documents, name="case_documents"),
    path("documents/add/", documents.upload, name="add_documents"),
    path("message/", overview.send_message, name="message"),
    path("note/", overview.add_note, name="note"),
    path("people/", people.people, name="people"),
    path("people/add/", people.add, name="add_party"),
    path("people/code/", people.claim_code, name="claim_code"),
    path("hold/", staff_actions.place_hold, name="place_hold"),
    path("determination/", staff_actions.determine, name="determine"),
    path("split/", staff_actions.split_parcel, name="split_parcel"),
]

urlpatterns = [
    path("documents/<int:pk>/", documents.document, name="document"),
    path("people/<int:pk>/", people.edit, name="edit_party"),
    path("people/<int:pk>/invite/", people.invite, name="invite_party"),
    path("people/<int:pk>/replace/", people.replace, name="replace_party"),
    path("people/<int:pk>/remove/", people.remove, name="remove_party"),
    path("messages/<int:pk>/dismiss/", overview.dismiss_message, name="dismiss_message"),
    path("holds/<int:pk>/lift/", staff_actions.lift_hold, name="lift_hold"),
    path("my-cases/", my_cases.my_cases, name="my_cases"),
    path("cases/<slug:number>/", include(_case)),
]
