from django.urls import path

from portal.public import pages, register

urlpatterns = [
    path("healthz", pages.health, name="health"),
    path("fees/", pages.fee_schedule, name="fee_schedule"),
    path("forms/application.pdf", pages.blank_form, name="blank_form"),
    path("register/", register.permits, name="register"),
    path("register/stop-work-orders/", register.orders, name="register_orders"),
]
