from django.urls import path

from demo import pages

urlpatterns = [
    path("demo/", pages.start, name="demo"),
    path("demo/as/<slug:role>/", pages.sign_in_as, name="demo_as"),
    path("demo/today/", pages.move_today, name="demo_today"),
    path("demo/mail/", pages.mail, name="demo_mail"),
]
