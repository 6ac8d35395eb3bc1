from django.db import models


class JobRun(models.Model):
    """When periodic work last finished, in real time."""

    name = models.CharField(max_length=40, primary_key=True)
    finished_at = models.DateTimeField()
