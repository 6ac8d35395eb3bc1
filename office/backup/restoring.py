"""Brings an office back from a backup that has been checked, all or nothing."""

import gzip
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from io import BytesIO, TextIOWrapper
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from accounts.refusals import Refused
from cases.law import follow
from cases.models import IndexCard, Mail, Office
from office.backup import age, choices, disk, folder, replacing, revoking_links, rows, schema
from office.backup.choices import Choices
from office.backup.reading import Archive
from office.standing import storing
from ordinance.towns import text_of

Say = Callable[[str], None]


def restore(archive: Archive, *, replace: bool, keep_links: bool, typed_keys: list[str], say: Say) -> None:
    with replacing.alone():
        here = choices.on_this_computer()
        unreadable = _make_way(archive, here, replace, say)
        chosen = _choices_after(archive, here, typed_keys)
        try:
            with ExitStack() as stack:
                # Left in the opposite order: the database takes its place first, and the files then follow it.
                _stage_own_files(archive, chosen, stack)
                added = stack.enter_context(_documents_taken_back_on_failure())
                with replacing.empty_database(keep_old_file=unreadable):
                    say("Restoring the records...")
                    _load_tables(archive)
                    schema.migrate()
                    IndexCard.rewrite_outdated()
                    _hold(archive)
                    choices.store(chosen)
                    if archive.parameters:
                        Office.objects.update(parameters=_text(archive.parameters))
                    follow(Office.objects.get().parameters)
                    if not keep_links:
                        revoking_links.end_all()
                    say("Restoring the documents...")
                    _store_documents(archive, added)
        except OSError as error:
            raise Refused(f"The restore stopped, and the office is as it was: {disk.why(error)}.") from error
        except DatabaseError as error:
            raise Refused(f"The restore stopped, and the office is as it was: {error}") from error
    if not archive.parameters and (former := settings.DATA_DIR / "parameters.toml").exists():
        former.replace(f"{former}.set-aside")


def next_backups() -> str:
    chosen = choices.on_this_computer()
    now, later = folder.destination(chosen), folder.chosen_place(chosen)
    where = f"{now} until the office is released, and then to {later} again" if now != later else str(now)
    how = f"are encrypted for recovery sheet {age.label(chosen.key)}" if chosen.key else "are not encrypted yet"
    disk_shared = " That is the records' own disk: choose another in Settings." if later.is_on_records_disk() else ""
    return f"Backups {how}. They go to {where}.{disk_shared}"


def differences(archive: Archive) -> Iterator[str]:
    """What the environment sets, and a restore therefore cannot bring back."""
    if archive.manifest.time_zone != settings.TIME_ZONE:
        yield f"The office kept its dates in another time zone. Set STORMDESK_TIME_ZONE={archive.manifest.time_zone}."
    named = settings.TOWN_PARAMETERS
    if named and named.exists() and text_of(named) != Office.objects.get().parameters:
        advice = "Unset it before you start Stormdesk, or its figures take the place of the backup's."
        yield f"STORMDESK_PARAMETERS names {named}, which the office did not use. {advice}"


def _text(parameters: bytes) -> str:
    return TextIOWrapper(BytesIO(parameters), "utf-8-sig").read()  # With line ends as `text_of` gives them.


def _choices_after(archive: Archive, here: Choices, typed_keys: list[str]) -> Choices:
    """What this computer has chosen is newer than the backup, unless it took a sheet to open that."""
    carried, known = archive.choices, choices.known_keys(here)
    chosen = here.model_copy(update={"earlier_keys": choices.unique(*here.earlier_keys, *carried.keys, *typed_keys)})
    if archive.opened_with and archive.opened_with not in known:
        chosen.adopt(typed_keys[0])
        chosen.sheet_seen_at = timezone.now()
    elif key := here.key or archive.opened_with or carried.key:
        chosen.adopt(key)
        chosen.sheet_seen_at = here.sheet_seen_at if here.key else carried.sheet_seen_at
    if not (here.folder or here.bucket):
        chosen.folder, chosen.bucket = carried.folder, carried.bucket
        chosen.after_release = bool(carried.folder or carried.bucket)
    return chosen


def _make_way(archive: Archive, here: Choices, replace: bool, say: Say) -> bool:
    """Keeps a safety copy of any office here. Returns whether its database is too damaged or new for that."""
    where = settings.DATA_DIR if connection.vendor == "sqlite" else f"The database {connection.settings_dict['NAME']}"
    try:
        if not schema.holds_an_office():
            return False
        if not replace:
            raise Refused(f"{where} already holds an office. Add --replace to replace it; a safety copy is kept.")
        if Office.objects.filter(is_demo=not archive.manifest.demo).exists():
            raise Refused("The demo and a real office cannot replace each other. Name another --data folder.")
        say(f"The office that was here is kept in {folder.keep_before_restore(here)}.")
    except (DatabaseError, schema.NewerRelease) as error:
        if connection.vendor != "sqlite":
            raise Refused(f"No safety copy can be made, so restore into a new, empty database. {error}") from error
        if not replace:
            raise Refused(f"{where} holds a database that cannot be read ({error}). Add --replace.") from error
        say("This release cannot read the database that is here. Its file is kept, with “set-aside” in its name.")
        return True
    return False


def _load_tables(archive: Archive) -> None:
    """Into the tables as they were when the backup was made."""
    if archive.schema.is_current:
        schema.create_if_empty()
    else:
        schema.migrate(archive.schema.targets)
    models = archive.schema.tables
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        for table in archive.manifest.tables:  # A migration may have put first rows in.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        for table, packed in archive.tables():
            with gzip.open(packed) as lines:
                rows.load(models[table], archive.manifest.tables[table].columns, lines)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _hold(archive: Archive) -> None:
    """An office that was still held when it was backed up stays held since that earlier time."""
    made_at, office = archive.manifest.made_at, Office.objects.get()
    since = office.held_since or made_at + timedelta(days=office.demo_days_ahead)
    Office.objects.update(held_since=since, backed_up_at=made_at, backup_problem="")
    Mail.objects.filter(state=Mail.State.QUEUED).update(leased_until=None, next_try_at=None)
    storing.outdate_busy()


def _store_documents(archive: Archive, added: IO[bytes]) -> None:
    """A path stands for one content, so this can only add to the office that is being replaced, or mend it."""
    for path, content, sound in archive.stored_files():
        if not default_storage.exists(path):
            added.write(f"{path}\n".encode())
        elif not sound or _is_stored(path, content):
            continue
        content.seek(0)
        default_storage.save(path, File(content, path))


def _is_stored(path: str, content: IO[bytes]) -> bool:
    with suppress(OSError), default_storage.open(path) as stored:
        return disk.checksum(stored) == disk.checksum(content)
    return False


@contextmanager
def _documents_taken_back_on_failure() -> Iterator[IO[bytes]]:
    with disk.scratch() as added:
        try:
            yield added
        except Exception:
            with suppress(OSError):
                added.seek(0)
                for line in added:
                    default_storage.delete(line.decode().rstrip("\n"))
            raise


def _stage_own_files(archive: Archive, chosen: Choices, stack: ExitStack) -> None:
    """The keys are all kept as earlier ones too, in case STORMDESK_SECRET_KEY names another."""
    contents = {
        "secret-key": archive.keys[0].encode(),
        "earlier-keys": "\n".join(archive.keys).encode(),
        "parameters.toml": archive.parameters,
        **choices.files_for(chosen),
    }
    for name, content in contents.items():
        if content:
            file = stack.enter_context(disk.whole_file(settings.DATA_DIR / name))
            file.write(content)
            file.flush()
