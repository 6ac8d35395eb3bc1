"""The stop-work placard: one page to post at the site, to be read from the road."""

from django.template.loader import render_to_string
from django.urls import reverse

from cases.models import Office
from cases.pdf.render import render_pdf
from enforcement.models import Order


def placard(order: Order) -> bytes:
    office = Office.load()
    link = office.printed_link(reverse("register_orders"))
    context = {"order": order, "case": order.case, "office": office, "link": link}
    return render_pdf(render_to_string("letters/stop_work_placard.html", context))
