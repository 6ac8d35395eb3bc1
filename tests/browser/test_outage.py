import re

import pytest
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper

from tests.browser.pages import check_accessible, press, see
from tests.browser.steps import fill_in, heading


def test_a_form_survives_the_database_going_away(village, visit, browser_errors):
    def refuse(*query):
        raise OperationalError("The connection was lost.")

    page = visit(village.owner, f"{village.draft().get_absolute_url()}check/", phone=True)
    fill_in(page, {"Type your full name to sign": "Olive Owner"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(CursorWrapper, "execute", refuse)
        press(page, re.compile("^Submit "))
        see(page, "What you typed is kept on this page.")
        check_accessible(page)
        press(page, "Send it again")
        heading(page, "The portal is unavailable for now")
    press(page, "Send it again")
    heading(page, "Application submitted")
    assert all("503" in error for error in browser_errors)
    browser_errors.clear()
