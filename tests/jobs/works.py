"""Jobs that do nothing of use. A child process imports them too."""

import os
import time
from dataclasses import dataclass

import psutil
from django.db import connection

from cases.models import Office
from office.jobs.tables import Job
from office.jobs.work import Work


@dataclass(frozen=True)
class Note(Work):
    """A file with the office's phone number, for its clerks."""

    label: str = "note"

    def title(self):
        return f"The {self.label}"

    def file_name(self):
        return f"{self.label}.txt"

    def back(self):
        return "Back", "/"

    def allows(self, user):
        return user.holds("clerk")

    def content(self):
        return Office.objects.get().phone

    def run(self, target, progress):
        target.write(f"{self.content()} from process {os.getpid()}".encode())


@dataclass(frozen=True)
class Greedy(Note):
    """Once its progress has been recorded, it takes memory until it is stopped."""

    def run(self, target, progress):
        progress("Eating", 1, 2)
        while not Job.objects.filter(stage="Eating").exists():
            time.sleep(0.05)
        eaten = [b"x" * 300 * 1024 * 1024]
        time.sleep(120)
        target.write(eaten[0][:1])


@dataclass(frozen=True)
class Killed(Note):
    if_cut_short = "Half of it is done."

    def run(self, target, progress):
        connection.close()
        psutil.Process().kill()
