import multiprocessing
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts import rate_limits
from accounts.models import Tally, User
from accounts.rate_limits import Limit, TooMany
from cases.models import Mail
from portal.shared.throttle import address_of
from tests.shared.visitor import Visitor
from tests.village import PASSWORD

HERE = "127.0.0.1"


def use_up(limit, whom=HERE, *, leaving=0):
    rate_limits.spend((limit, whom))
    Tally.objects.filter(key=rate_limits._key((limit, whom))).update(count=limit.most - leaving)


def wait_it_out():
    Tally.objects.update(ends_at=timezone.now() - timedelta(seconds=1))


def turned_away(response, within):
    return response.status_code == 429 and 0 < int(response["Retry-After"]) <= within * 60


def visitor_from(address):
    visitor = Visitor()
    visitor.client.defaults["REMOTE_ADDR"] = address
    return visitor


def _try_often(start, let_in):
    start.wait()
    for _ in range(40):
        try:
            rate_limits.spend((Limit("tries", 100, 60), "one address"))
        except TooMany:
            continue
        with let_in.get_lock():
            let_in.value += 1


def test_four_processes_together_get_exactly_the_limit(transactional_db):
    processes = multiprocessing.get_context("fork")
    start, let_in = processes.Barrier(4), processes.Value("i")
    connection.close()  # Each opens its own.
    workers = [processes.Process(target=_try_often, args=(start, let_in)) for _ in range(4)]
    for each in workers:
        each.start()
    for each in workers:
        each.join()
    assert ([each.exitcode for each in workers], let_in.value) == ([0] * 4, 100)


def test_a_refused_try_counts_against_nothing_and_old_counts_are_forgotten(db):
    loose, tight = (Limit("tries", 2, 1), "a"), (Limit("other tries", 1, 60), "a")
    rate_limits.spend(loose, tight)
    with pytest.raises(TooMany, match=r"too many other tries\. Try again in 60 minutes"):
        rate_limits.spend(loose, tight)
    rate_limits.spend(loose)
    rate_limits.forget_old()
    assert Tally.objects.count() == 2
    wait_it_out()
    rate_limits.forget_old()
    assert not Tally.objects.exists()


@pytest.mark.parametrize(
    ("proxy", "peer", "forwarded", "address"),
    [
        (False, "192.0.2.1", "198.51.100.7", "192.0.2.1"),
        (True, "192.0.2.1", "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        (True, "192.0.2.1", "not an address", "192.0.2.1"),
        (False, "2001:db8::1:2", "", "2001:db8::/64"),
        (False, "::ffff:192.0.2.1", "", "192.0.2.1"),
    ],
)
def test_only_our_own_proxy_can_say_where_a_request_came_from(rf, settings, proxy, peer, forwarded, address):
    settings.BEHIND_HTTPS_PROXY = proxy
    assert address_of(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == address


def test_guessing_a_password_is_cut_off_without_locking_out_its_owner_or_the_guessers_colleagues(village, visitor):
    page, olive = visitor.open("/accounts/login/"), village.owner.email
    assert {page.send(login=olive.upper(), password="wrong").status for _ in range(10)} == {200}
    late = page.send(login=olive, password=PASSWORD)
    assert turned_away(late.response, 10) and "too many wrong passwords" in late.problems
    assert late.value("login") == olive
    visitor_from("192.0.2.2").open("/accounts/login/").save(login=olive, password=PASSWORD)
    Visitor().open("/accounts/login/").save(login=village.clerk.email, password=PASSWORD)
    wait_it_out()
    page.save(login=olive, password=PASSWORD)


def test_guesses_are_also_counted_by_account_alone_and_by_address_alone(village):
    olive = {"login": village.owner.email, "password": PASSWORD}
    use_up(rate_limits.PASSWORDS_FROM_ADDRESS)
    assert Visitor().open("/accounts/login/").send(**olive).status == 429
    use_up(rate_limits.PASSWORDS_FOR_ACCOUNT, village.owner.email)
    assert visitor_from("192.0.2.2").open("/accounts/login/").send(**olive).status == 429


def test_signing_in_rightly_is_never_counted(village):
    for _ in range(12):
        Visitor().open("/accounts/login/").save(login=village.owner.email, password=PASSWORD)


def test_the_old_password_cannot_be_guessed_from_an_open_session(village, owner):
    page, new = owner.open("/accounts/password/change/"), {"password1": "a new phrase", "password2": "a new phrase"}
    assert [page.send(oldpassword="wrong", **new).status for _ in range(11)] == [200] * 10 + [429]


def test_sign_up_past_its_limit_keeps_the_name_and_does_not_say_who_has_an_account(village, visitor):
    use_up(rate_limits.SIGN_UPS)
    page = visitor.open("/accounts/signup/").send(name="Nina", email=village.owner.email, password1=PASSWORD)
    assert turned_away(page.response, 60) and page.value("name") == "Nina" and "already" not in page.problems
    assert page.send(email="nina@example.org", password1=PASSWORD).status == 429
    assert not User.objects.filter(name="Nina").exists()


@pytest.mark.parametrize(("email", "mails"), [("olive@sampleton.example", 5), ("nobody@example.org", 0)])
def test_resets_stop_at_five_whether_or_not_the_address_has_an_account(village, email, mails):
    pages = [visitor_from(f"192.0.2.{n}").open("/accounts/password/reset/").send(email=email) for n in range(6)]
    assert [each.status for each in pages] == [200] * 5 + [429] and Mail.objects.count() == mails
    assert pages[-1].value("email") == email


def test_wrong_claim_codes_are_counted(village, owner):
    use_up(rate_limits.CLAIM_CODES, leaving=1)
    assert [owner.open("/claim/").send(code="AAAA").status for _ in range(2)] == [200, 429]


@pytest.mark.parametrize("route", ["deadline", "screen", "runoff", "shoreland", "design-check"])
def test_each_calculator_says_when_to_come_back(village, route):
    def ask(**more):
        return Client().post(f"/api/v1/{route}", {}, content_type="application/json", **more)

    use_up(rate_limits.DESIGN_CHECKS if route == "design-check" else rate_limits.CALCULATIONS, leaving=1)
    assert ask().status_code in (200, 422)
    late = ask(HTTP_X_FORWARDED_FOR="198.51.100.7")
    assert turned_away(late, 1) and "Try again in a minute" in late.json()["detail"]
    assert ask(REMOTE_ADDR="192.0.2.2").status_code in (200, 422)


def test_a_program_may_call_a_calculator_hundreds_of_times_in_a_burst(village, client):
    question = {"received": "2027-03-01", "working_days": 10, "holidays": []}
    answers = [client.post("/api/v1/deadline", question, content_type="application/json") for _ in range(500)]
    assert {each.status_code for each in answers} == {200}


def test_a_calculators_page_hands_back_what_was_typed(village, visitor):
    village.configure(administers_shoreland=True)
    page = visitor.open("/shoreland/")
    use_up(rate_limits.CALCULATIONS)
    late = page.send(lot_sq_ft="20,000")
    assert turned_away(late.response, 1) and "What you typed has been kept" in late and page.path in late.links
    wait_it_out()
    assert visitor.open(page.path).value("lot_sq_ft") == "20,000"


def test_the_design_check_tells_its_script_to_wait(village, visitor):
    page = visitor.open("/design-check/erosion/")
    use_up(rate_limits.DESIGN_CHECKS)
    late = page.autosave()
    assert turned_away(late, 1) and "too many design checks" in late.json()["error"]
