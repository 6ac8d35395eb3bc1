"""docker-compose.yml, as Compose reads it and as its processes run."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from launch import ROOT

from accounts.rate_limits import PASSWORDS
from tests.deploy import compose
from tests.deploy.office import OWNER, PASSWORD, SIGNATURE, ServedOffice, wait_until
from tests.deploy.person import Person

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("unset", compose.CHOICES)
def test_nothing_starts_until_each_choice_is_made(unset):
    result = compose.compose_config(**{name: value for name, value in compose.CHOICES.items() if name != unset})
    assert result.returncode and f"required variable {unset}" in result.stderr


def test_every_service_is_watched_and_none_is_root_or_open_or_given_a_secret_of_ours():
    services = compose.services()
    stages = dict(re.findall(r"^FROM \S+ AS (\w+)$.*?^USER (\S+)", (ROOT / "Dockerfile").read_text(), re.M | re.S))
    assert set(services) == {"proxy", "web", "worker", "beat", "postgres", "redis"}
    for name, service in services.items():
        assert service["healthcheck"]["test"] and service["restart"] == "unless-stopped"
        assert (service.get("user") or stages[service["build"]["target"]]).split(":")[0] not in ("root", "0")
        assert ("ports" in service) == (name == "proxy")
        secrets = {value for key, value in service.get("environment", {}).items() if re.search("PASSWORD|KEY", key)}
        assert secrets <= {"", compose.CHOICES["POSTGRES_PASSWORD"]}
    for service in map(services.get, ("web", "worker")):
        folders = {service["environment"][name] for name in ("STORMDESK_DATA", "STORMDESK_BACKUPS")}
        assert folders == {volume["target"] for volume in service["volumes"]}


@pytest.mark.services
def test_two_web_processes_and_two_workers_share_one_office(tmp_path, bucket, mail_server):
    with compose.stack(tmp_path, copies=2, **bucket.variables) as stack:
        assert sum("Preparing the database" in web.log for web in stack.webs) == 1
        assert f"https://{compose.HOST}/setup/" in stack.webs[0].log
        wait_until(lambda: all(map(stack.is_healthy, stack.servers)), "every health check passes")
        checked = stack.run("check", "--deploy", "--fail-level", "WARNING")
        assert (checked.returncode, checked.stdout) == (0, "System check identified no issues (0 silenced).\n")

        office = ServedOffice(stack, mail_server)
        only_https_is_served(stack, office)
        double_clicks_file_once(office)
        assert len(bucket.paths()) == 6 and not (stack.data / "documents").exists()  # Three sketches, three receipts.
        a_forged_address_escapes_no_limit(stack)
        either_copy_can_do_it_all(stack, office)
        assert not [server.folder.name for server in stack.servers if "Traceback" in server.log]
        a_backup_refills_the_bucket(stack, bucket)


def only_https_is_served(stack, office):
    plain = Person(compose.HOST, int(stack.ports["8080"])).ask("GET", "/fees/")
    assert (plain.status, plain.headers["Location"]) == (308, f"https://{compose.HOST}/fees/")
    assert "max-age=31536000" in stack.person().open("/").headers["Strict-Transport-Security"]
    assert all(office.owner.cookies[name]["secure"] for name in ("stormdesk", "csrftoken"))


def double_clicks_file_once(office):
    """The proxy takes the web processes in turn, so two clicks at once race in different ones."""
    for _ in range(3):
        check = office.draft()
        with ThreadPoolExecutor() as pool:
            clicks = [pool.submit(check.send, **SIGNATURE) for _ in range(2)]
        for click in clicks:
            office.note_filing(click.result())
    office.audit()


def a_forged_address_escapes_no_limit(stack):
    def sign_in(address, claimed, password):
        page = stack.person(address=address, headers={"X-Forwarded-For": claimed}).open("/accounts/login/")
        return page.send(login=OWNER, password=password).status

    wrong = [sign_in("127.0.0.8", f"192.0.2.{number}", "wrong") for number in range(PASSWORDS.most + 1)]
    assert wrong == [200] * PASSWORDS.most + [429]
    assert sign_in("127.0.0.9", "127.0.0.8", PASSWORD) == 200


def either_copy_can_do_it_all(stack, office):
    for web, worker in zip(stack.webs, stack.workers, strict=True):
        web.kill(), worker.kill()
        assert not stack.is_healthy(web)
        office.file()
        office.audit()
        if web is stack.webs[0]:
            web.start(), worker.start()


def a_backup_refills_the_bucket(stack, bucket):
    stack.beat.kill()
    stack.beat.start()  # It asks when it starts, and there was no office then.
    wait_until(lambda: list((stack.folder / "backups").glob("*nightly.tar")), "the nightly backup is made")
    file, paths = stack.folder / "office.tar", bucket.paths()
    assert stack.run("backup", file).returncode == 0
    for server in (*stack.webs, *stack.workers, stack.beat):
        server.kill()
    for path in paths:
        bucket.client.delete_object(Bucket="documents", Key=path)
    restored = stack.run("restore", file, "--replace")
    assert (restored.returncode, bucket.paths()) == (0, paths), restored.stderr
