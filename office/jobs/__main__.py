"""The child process. Its arguments are a lane, the name of its lease, and its supervisor's process."""

import sys

import django

if __name__ == "__main__":
    django.setup()
    from office.jobs.child import Child

    Child(sys.argv[1], sys.argv[2], int(sys.argv[3])).work()
