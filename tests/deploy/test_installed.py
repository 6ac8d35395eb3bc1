"""Stormdesk installed by pip into a new environment, far from the checkout."""

import re
import shutil
import subprocess
import sys
from io import BytesIO

import pytest
from launch import ROOT, checks, servers
from pypdf import PdfReader

from tests.deploy.office import SIGNATURE, days_ahead, fill_in_an_application
from tests.deploy.person import File, Person


@pytest.mark.slow
def test_the_demo_runs_the_main_job_from_a_wheel_and_from_a_git_url(tmp_path):
    environment = {name: value for name, value in checks.without_live_office().items() if name != "PYTHONPATH"}
    venv, port = tmp_path / "venv", servers.free_port()

    def run(*command):
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    run(sys.executable, "-m", "venv", venv)
    pip = [venv / "bin" / "pip", "--quiet", "--disable-pip-version-check"]
    run(*pip, "wheel", "--no-deps", what_an_image_is_built_from(tmp_path / "context"))
    # A repository of the working tree, so that changes not yet committed are tested too.
    run("git", "init", "--quiet", "--bare", "stormdesk.git")
    git = ["git", "--git-dir=stormdesk.git", f"--work-tree={ROOT}", "-c", "user.name=A", "-c", "user.email=a@b.example"]
    run(*git, "add", "--all")
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message=Everything")

    def install(source):
        """Returns each file's name and checksum."""
        run(*pip, "install", "--no-compile", "--constraint", ROOT / "requirements.txt", source)
        record = next(venv.glob("lib/*/site-packages/stormdesk-*/RECORD")).read_text().splitlines()
        return {line for line in record if ".dist-info/" not in line}

    from_git = install(f"git+{(tmp_path / 'stormdesk.git').as_uri()}")
    run(*pip, "uninstall", "--yes", "stormdesk")
    assert install(next(tmp_path.glob("*.whl"))) == from_git  # So what holds for one holds for both.

    command = [str(venv / "bin" / "stormdesk"), "serve", "--demo", "--port", port]
    with servers.Server(command, tmp_path, "Ctrl+C", env=environment | {"HOME": str(tmp_path)}) as server:
        server.start()
        main_job(int(port))
    assert f"Its data is in {tmp_path}/stormdesk/data-demo" in server.log and "Traceback" not in server.log


def what_an_image_is_built_from(folder):
    """Only what .dockerignore lets in, so that the wheel proves that list too."""
    folder.mkdir()
    for pattern in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M):
        for path in ROOT.glob(pattern):
            if path.is_dir():
                shutil.copytree(path, folder / path.name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(path, folder)
    return folder


def main_job(port):
    """A pole barn, from its application to its termination letter."""
    owner, reviewer, clerk = (signed_in(port, role) for role in ("applicant", "reviewer", "clerk"))
    assets = re.findall(r'"(/static/[^"]+)"', owner.open("/").body.decode())
    assert assets and {owner.open(path).status for path in assets} == {200}

    check = fill_in_an_application(owner, "Installed barn", File("sketch.txt", b"North is up."))
    application, done = check.path.removesuffix("check/"), check.save(**SIGNATURE)
    case = next(link for link in done.links if link.startswith("/cases/"))
    assert "Installed barn" in reviewer.open("/")
    reviewer.open(f"{application}ask/").send_letter(items="Show the soil pile.")
    open_the_last_letter(owner, case)
    answer = owner.open(f"{application}answer/")
    answer.save(**{name: "North of the barn." for name in answer.fields if name.startswith("reply")})
    reviewer.open(f"{application}approve/").send_letter(expires_on=days_ahead(300), assurance="none")
    open_the_last_letter(owner, case)
    clerk.open(f"{case}account/payment/").save()
    permit = re.search(r"/permits/[^/]+/", " ".join(clerk.open(case).links))[0]
    clerk.open(f"{permit}issue/").send_letter()
    for key in ("as_built", "verification", "agreement"):
        reviewer.open(f"{permit}close-out/{key}/finding/").save(status="not_applicable", note="No pond.")
    reviewer.open(f"{permit}close-out/final_inspection/finding/").save(
        status="met", cover_percent="85", note="Grass is up."
    )
    clerk.open(f"{permit}terminate/").send_letter(in_full_compliance="on")

    words = " ".join(PdfReader(BytesIO(open_the_last_letter(owner, case).body)).pages[0].extract_text().split())
    assert "Installed barn" in words and "terminated" in words


def open_the_last_letter(owner, case):
    """It then counts, whether or not its email has gone yet."""
    last = max(int(pk) for pk in re.findall(r"/letters/(\d+)/", " ".join(owner.open(case).links)))
    return owner.open(f"/letters/{last}/pdf/")


def signed_in(port, role):
    person = Person(f"127.0.0.1:{port}", port)
    form = next(form for form in person.open("/demo/").forms if role in form.action)
    person.post(form.action, form.values)
    return person
