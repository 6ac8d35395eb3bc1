from django.urls import include, path

from portal.construction import field_log, inspections, notices, placard, rain, repairs, site, site_list, stabilization

_case = [
    path("", site.construction, name="construction"),
    path("log/", inspections.whole_log, name="site_log"),
    path("log/pdf/", inspections.export_log, name="export_site_log"),
    path("log/place/", inspections.log_place, name="site_log_place"),
    path("log/require/", inspections.require_log, name="require_site_log"),
    path("log/excuse/", inspections.excuse, name="excuse_inspections"),
    path("rain/", rain.site_rain, name="site_rain"),
]

_permit = [
    path("placard/", placard.placard, name="placard"),
    path("start/", notices.start_notice, name="start_notice"),
    path("start-found/", notices.start_without_notice, name="start_without_notice"),
    path("notice/<slug:kind>/", notices.give_notice, name="site_notice"),
    path("notice-points/", notices.notice_points, name="notice_points"),
    path("meeting/", notices.meeting, name="preconstruction_meeting"),
    path("waive-engineer/", notices.waive_engineer, name="waive_engineer"),
    path("duty/", stabilization.start_duty, name="start_duty"),
    path("stabilized/", stabilization.find_stabilized, name="find_stabilized"),
    path("removal/", stabilization.approve_removal, name="approve_removal"),
    path("resume/", stabilization.resume_work, name="resume_work"),
]

urlpatterns = [
    path("cases/<slug:number>/construction/", include(_case)),
    path("permits/<slug:number>/site/", include(_permit)),
    path("status/<slug:number>/", placard.status, name="permit_status"),
    # Together, because the worker and the manifest know the pages that a phone keeps by this folder.
    path("inspect/", field_log.field_log, name="field_log"),
    path("inspect/worker.js", field_log.offline_worker, name="offline_worker"),
    path("inspect/<slug:number>/", inspections.log_inspection, name="log_inspection"),
    path("inspect/<slug:number>/village/", inspections.village_inspection, name="village_inspection"),
    path("site-inspections/<int:pk>/", inspections.inspection, name="site_inspection"),
    path("site-inspections/<int:pk>/strike/", inspections.strike, name="strike_inspection"),
    path("site-notices/<int:pk>/", notices.answer_notice, name="answer_site_notice"),
    path("site-repairs/<int:pk>/done/", repairs.complete_repair, name="complete_site_repair"),
    path("site-repairs/<int:pk>/ask/", repairs.ask_for_time, name="ask_repair_time"),
    path("site-repairs/<int:pk>/extend/", repairs.extend_repair, name="extend_site_repair"),
    path("site-duties/<int:pk>/done/", stabilization.finish_duty, name="finish_duty"),
    path("site-duties/<int:pk>/date/", stabilization.date_duty, name="date_duty"),
    path("sites/", site_list.site_list, name="sites"),
    path("sites/rain/", rain.village_rain, name="village_rain"),
]
