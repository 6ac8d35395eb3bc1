from datetime import date, timedelta

from django.db import models


class AppealLimit(models.Model):
    """The office's time limit for appeals, which letters state. The ordinance sets none, so there may be no row."""

    days = models.PositiveIntegerField()

    @classmethod
    def last_day(cls, decided_on: date) -> date | None:
        limit = cls.objects.first()
        return decided_on + timedelta(days=limit.days) if limit else None
