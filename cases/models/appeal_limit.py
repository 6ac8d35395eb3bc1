from datetime import date

from django.db import models

from ordinance.enforcement import last_day_to_appeal


class AppealLimit(models.Model):
    """The office's time limit for appeals, which letters state. The ordinance sets none, so there may be no row."""

    days = models.PositiveIntegerField()

    @classmethod
    def last_day(cls, decided_on: date) -> date | None:
        limit = cls.objects.first()
        return last_day_to_appeal(decided_on, limit.days) if limit else None
