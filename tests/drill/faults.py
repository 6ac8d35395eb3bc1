"""Each fault's docstring is its title. It yields each thing that it has just checked, and leaves the office running."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.client import HTTPException

import redis

from tests.deploy.office import SIGNATURE, wait_until
from tests.deploy.person import File

IN_BACKGROUND = {"X-Requested-With": "fetch"}


def kill_during_a_submission(office, site):
    """Kill the web process during a submission"""
    check, before = office.draft(), _submissions(site)
    with _meanwhile() as begin, site.holding("cases_mail") as reached:  # The receipt's mail is among the last writes.
        sending = begin(check.send, **SIGNATURE)
        reached()
        site.web.kill()
    yield _told_of_the_kill(site, sending.result)
    assert _submissions(site) == before
    yield "nothing was half filed"
    site.web.start()
    assert office.note_filing(check.send(**SIGNATURE)) == office.note_filing(check.send(**SIGNATURE))
    yield "the same form, sent twice more, filed it once"


def kill_during_an_upload(office, site):
    """Kill the web process during an upload: halfway through the file, then between storing and recording it"""
    step = _documents_step(office)
    plans = File("plans.bin", os.urandom(1024) * 48 * 1024)  # Half is more than the sockets on the way can hold.
    form = {**step.fields, "documents_other_files": plans}
    with suppress(OSError, HTTPException):  # The sender may be cut off before it can read the proxy's answer.
        assert office.owner.post(step.path, form, halfway=site.web.kill).status == 503
    assert not site.web.running
    site.web.start()
    with _meanwhile() as begin, site.holding("cases_document") as reached:
        sending = begin(office.owner.post, step.path, form)
        reached()
        site.web.kill()
    yield _told_of_the_kill(site, sending.result)
    site.web.start()
    assert plans.name not in office.owner.open(step.path)
    yield "no part of the file was taken for the whole"
    office.note_upload(office.owner.post(step.path, form), plans)
    yield "sent again, it was attached once"


def kill_during_a_letter(office, site):
    """Kill the worker during a letter: as it records the PDF, then as it talks to the mail server"""
    check, unmade = office.draft(), "SELECT 1 FROM cases_letter WHERE pdf_id IS NULL"
    with _meanwhile() as begin, site.holding("cases_document") as reached:
        begin(check.send, **SIGNATURE)
        wait_until(lambda: site.query(unmade), "the receipt is issued")
        reached()
        _wait_until_recorded(office, site)  # A kill just after a mail is accepted leaves it for staff to send again.
        site.worker.kill()
    assert site.query(unmade)
    _end_leases(site)
    with office.mail.stalling("RCPT") as stalled:
        site.worker.start()
        wait_until(stalled.is_set, "the worker is talking to the mail server")
        site.worker.kill()
    assert _end_leases(site)
    site.worker.start()
    office.note_filing(office.owner.open(check.path))
    office.wait_for_letters()
    yield "the next worker made and sent it (the drill skips the dead one's five-minute lease)"


def empty_redis(office, site):
    """Empty Redis while it holds work, then kill it"""
    with redis.Redis("127.0.0.1", int(site.stack.ports["6379"])) as broker:
        site.worker.signal_all(signal.SIGSTOP)
        try:
            wait_until(lambda: not broker.info()["blocked_clients"], "the paused worker has stopped listening")
            office.file()
            assert broker.llen("celery") and site.query("SELECT 1 FROM cases_mail WHERE state = 'queued'")
            broker.flushall()
        finally:
            site.worker.signal_all(signal.SIGCONT)
    site.sweep_now()
    office.wait_for_letters()
    yield "the next sweep sent the letter whose task was lost"
    site.stack.redis.kill()
    office.file()
    yield "an application was filed with Redis down"
    site.stack.redis.start()
    site.sweep_now()
    office.wait_for_letters()
    yield "the worker found Redis again by itself"


def stop_the_mail_server(office, site):
    """Stop the mail server"""
    office.mail.stop()
    office.file()
    untried = "SELECT 1 FROM cases_mail WHERE state = 'queued' AND (error = '' OR leased_until IS NOT NULL)"
    wait_until(lambda: not site.query(untried), "the mail has been tried")
    failed = office.administrator.open("/office/mail/")
    yield f"an application was filed, and staff read {_quoted(failed, 'did not answer')}"
    assert "/office/mail/" in office.administrator.open("/").links
    office.mail.start()
    failed.save()
    office.wait_for_letters()
    yield "the mail went when the server was back"


def restart_the_database(office, site):
    """Crash PostgreSQL during a submission, just as the mail server accepts a letter"""
    check, step = office.draft(), _documents_step(office)
    with office.mail.stalling("DATA") as stalled:
        office.file()
        wait_until(stalled.is_set, "the mail server has a letter")
        with _meanwhile() as begin, site.holding("cases_mail") as reached:
            sending = begin(check.send, **SIGNATURE)
            reached()
            site.stack.postgres.stop(signal.SIGQUIT)
    outage = sending.result()
    assert outage.status == 503 and outage.fields["signer"] == [SIGNATURE["signer"]]
    yield f"the applicant read {_quoted(outage, 'What you typed')}"
    pages = [office.owner.open(step.path), office.administrator.open("/"), site.person().open("/")]
    assert [page.status for page in pages] == [503] * 3 and not site.stack.is_healthy(site.web)
    [said] = {_quoted(page, "database") for page in pages}
    assert "database" in json.loads(office.owner.post(step.path, step.fields, **IN_BACKGROUND).body)["error"]
    yield f"other pages and autosave said {said}"
    site.stack.postgres.start()
    office.note_filing(outage.send())
    yield "“Send it again” filed it, with no process restarted"
    _wait_until_recorded(office, site)
    yield "the accepted letter was recorded as sent"


def break_the_document_store(office, site):
    """Make the document store unwritable and unreadable"""
    check, step, survey = office.draft(), _documents_step(office), File("survey.txt", b"Six feet from the ditch.")
    folder, aside = site.data / "documents", site.data / "documents-aside"
    folder.rename(aside)
    folder.touch()  # Permissions would not stop root, but nobody can write below a plain file.
    refused = step.send(documents_other_files=survey)
    assert refused.status == 200 and "sketch" in refused
    yield f"the form came back with {_quoted(refused, 'could not be stored')}"
    answer = office.owner.post("/uploads/", {**step.fields, "file": survey}, **IN_BACKGROUND)
    assert answer.status == 503 and "could not be stored" in json.loads(answer.body)["error"], answer
    yield f"a download said {_quoted(office.owner.open(next(iter(office.files))), 'could not be opened')}"
    office.note_filing(check.send(**SIGNATURE))
    wait_until(lambda: not site.query("SELECT 1 FROM cases_mail WHERE state = 'queued'"), "the receipt has gone")
    yield "an application was filed, and its receipt went as text"
    folder.unlink()
    aside.rename(folder)
    office.note_upload(refused.save(documents_other_files=survey), survey)
    site.sweep_now()
    office.wait_for_letters()
    yield "with the store back, the file was attached and the receipt's PDF was made"


EVERYWHERE = [
    kill_during_a_submission,
    kill_during_an_upload,
    kill_during_a_letter,
    stop_the_mail_server,
    break_the_document_store,
]
WITH_SERVICES = [restart_the_database, empty_redis]


@contextmanager
def _meanwhile():
    pool = ThreadPoolExecutor()
    try:
        yield pool.submit
    finally:
        pool.shutdown(wait=False)


def _submissions(site):
    return site.query("SELECT id FROM reviews_submission ORDER BY id")


def _documents_step(office):
    return office.owner.open(office.draft().path.replace("check/", "steps/documents/"))


def _wait_until_recorded(office, site):
    arrived = {(message["Message-ID"].strip(),) for _, message in office.mail.received}
    sent = "SELECT message_id FROM cases_mail WHERE state = 'sent'"
    wait_until(lambda: arrived <= set(site.query(sent)), "each accepted mail is recorded as sent")


def _end_leases(site):
    return site.query("UPDATE cases_mail SET leased_until = NULL WHERE leased_until IS NOT NULL RETURNING id")


def _told_of_the_kill(site, answer):
    try:
        page = answer()
    except (OSError, HTTPException):
        assert not site.has_proxy, "The proxy gave no page."
        return "the connection dropped with no acknowledgment (with no proxy, the browser shows its own error)"
    assert page.status == 503, page
    return f"the proxy's page said {_quoted(page, 'what you typed')}"


def _quoted(page, words):
    """The sentence of the page that has these words."""
    assert words in page, page
    return f"“{next(each for each in page.sentences if words in each)}”"
