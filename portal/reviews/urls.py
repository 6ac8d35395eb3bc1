from django.urls import include, path

from portal.reviews import checklist, comments, deadlines, decisions, review

_application = [
    path("assign/", review.assign, name="assign"),
    path("waive/", review.waive, name="waive"),
    path("meeting/", review.schedule_meeting, name="meeting"),
    path("time/", review.log_time, name="log_time"),
    path("comments/", comments.comment_desk, name="comments"),
    path("marks/", checklist.marks, name="marks"),
    path("ask/", decisions.ask_applicant, name="ask_applicant"),
    path("ask-agency/", decisions.ask_agency, name="ask_agency"),
    path("approve/", decisions.approve, name="approve"),
    path("disapprove/", decisions.disapprove, name="disapprove"),
    path("contribution/", decisions.add_contribution, name="add_contribution"),
    path("extension/", deadlines.extend, name="extend"),
    path("timely-notice/", deadlines.record_timely_notice, name="timely_notice"),
]

urlpatterns = [
    path("letters/<int:pk>/take-back/", decisions.take_back, name="take_back"),
    path("requests/<int:pk>/answer/", decisions.agency_answer, name="agency_answer"),
    path("comments/<int:pk>/", comments.edit, name="edit_comment"),
    path("comments/<int:pk>/delete/", comments.delete, name="delete_comment"),
    path("comments/<int:pk>/close/", comments.close, name="close_comment"),
    path("comments/<int:pk>/carry/", comments.carry, name="carry_comment"),
    path("applications/<int:pk>/lost-notice/", deadlines.lost_notice, name="lost_notice"),
    path("office/deadlines/", deadlines.calendar_moves, name="calendar_moves"),
    path("applications/<int:pk>/", include(_application)),
]
