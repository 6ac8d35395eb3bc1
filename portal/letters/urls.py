from django.urls import path

from portal.letters import copies, failed_mail, pages, tray

urlpatterns = [
    path("letters/<int:pk>/", pages.letter, name="letter"),
    path("letters/<int:pk>/pdf/", pages.letter_pdf, name="letter_pdf"),
    path("letters/<int:pk>/copies/<int:copy>/came-back/", copies.came_back, name="came_back"),
    path("letters/<int:pk>/copies/<int:copy>/stop-trying/", copies.stop_trying, name="stop_trying"),
    path("letters/<int:pk>/copies/<int:copy>/printout/", copies.outdated_printout, name="outdated_printout"),
    path("office/to-print/", tray.tray, name="tray"),
    path("office/mail/", failed_mail.listing, name="failed_mail"),
    path("office/mail/<int:pk>/give-up/", failed_mail.give_up, name="give_up"),
]
