"""The child process. Its arguments are a lane, the name of its lease, and its supervisor's process."""

import gc
import sys

import django
from django.conf import settings

_PATIENCE_SECONDS = 10 * 60

if __name__ == "__main__":
    # Loading code and laying out pages make millions of objects, which Python would look through again and again.
    gc.set_threshold(100_000)
    if "timeout" in (options := settings.DATABASES["default"].get("OPTIONS", {})):
        options["timeout"] = _PATIENCE_SECONDS  # For SQLite's write lock. People's saves go first, however many.
    django.setup()
    from office.jobs.child import Child

    gc.freeze()
    Child(sys.argv[1], sys.argv[2], int(sys.argv[3])).work()
    gc.freeze()  # Nor need it on the way out.
