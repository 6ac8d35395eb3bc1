from django.db import connection, models


class BackupState(models.Model):
    """One row, which no backup holds: an unencrypted backup would give away the key to all later ones."""

    choices = models.TextField(blank=True)  # Encrypted. Read it through `office.backup.choices`.

    # Times are real ones.
    asked_at = models.DateTimeField(null=True)  # A backup was asked for, and waits for the background.
    failed_at = models.DateTimeField(null=True)  # Until one reaches the destination again.
    left_disk_at = models.DateTimeField(null=True)  # When a backup last went anywhere but the records' disk.
    on_records_disk = models.BooleanField(default=False)  # Where the last nightly one went.
    in_bucket = models.JSONField(default=list)  # The names last seen there, so that no page waits for it.
    encrypting_kept = models.BooleanField(default=False)
    encrypting_problem = models.TextField(blank=True)

    @classmethod
    def load(cls) -> "BackupState":
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @classmethod
    def exists_yet(cls) -> bool:
        """A database is also backed up before its upgrade."""
        return cls._meta.db_table in connection.introspection.table_names()

    @classmethod
    def note(cls, **changes: object) -> None:
        cls.objects.update_or_create(pk=1, defaults=changes)
