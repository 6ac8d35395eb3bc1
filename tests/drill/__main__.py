import signal
import sys
import tempfile
import traceback
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from launch import SetupError

from tests.deploy.office import ServedOffice
from tests.drill import faults, full_disk
from tests.drill.sites import Composed, Embedded
from tests.mail_server import MailServer

DRILLS = {Composed: faults.EVERYWHERE + faults.WITH_SERVICES, Embedded: faults.EVERYWHERE}
if "--disk" in sys.argv:
    DRILLS = {full_disk.OnASmallDisk: [full_disk.fill_the_disk]}
say = partial(print, flush=True)


def drill(kind, its_faults):
    """Stops at the first thing that does not hold, since the office is then in no known state."""
    say(f"\n== {kind.name}")
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="stormdesk-drill-")))
        site = kind(folder, running)
        try:
            office = ServedOffice(site, running.enter_context(MailServer()))
            for fault in its_faults:
                say(f"\n{fault.__doc__}")
                for finding in fault(office, site):
                    say(f"  held: {finding}")
                office.audit()
                say(
                    f"  held: none lost of {len(office.due_dates)} filings and {len(office.files)} files; "
                    f"no due date moved; no letter twice in {len(office.mail.received)} emails"
                )
        except Exception:
            say(f"  FAILED\n{traceback.format_exc()}")
            for server in site.servers:
                say(f"-- The end of the log in {server.folder.name}\n{server.log[-2000:]}")
            return False
    return True


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped.
    try:
        failures = sum(not drill(kind, its_faults) for kind, its_faults in DRILLS.items())
    except SetupError as error:
        sys.exit(str(error))
    say("\nSomething did not hold." if failures else "\nEverything held.")
    sys.exit(bool(failures))
