"""The run at the lowest versions that pyproject.toml allows. They are laid over .venv, which keeps the test tools."""

import shutil
import subprocess

from launch import ROOT, SetupError, virtualenv

FOLDER = virtualenv.FOLDER / "lowest"

# For each dependency, tests that lean on it. A folder's worth would take as long as the whole run.
TESTS = {
    "boto3": ["deploy/test_bucket.py::test_an_upload_comes_back_and_is_stamped_and_exported"],
    "celery": ["commands/test_celery.py::test_a_real_worker_and_beat_record_each_lapse_and_send_its_mail_once"],
    "charset-normalizer": ["imports/test_reading.py::test_an_ordinary_variant_of_a_sample_reads_as_the_clean_file"],
    "crispy-bootstrap5": ["applications/test_screening.py"],
    "cryptography": ["accounts/test_two_factor.py::test_the_key_is_never_stored_in_the_clear"],
    "defusedxml": ["imports/test_reading.py::test_a_workbooks_numbers_formats_and_merged_cells_are_read_as_shown"],
    "dj-database-url": ["deploy/test_pooler.py::test_queries_are_planned_for_a_small_office"],
    "django": ["applications/test_screening.py"],
    "django-allauth": [
        "accounts/test_two_factor.py::test_a_recovery_code_works_once_and_new_codes_end_the_old",
        "accounts/test_two_factor.py::test_a_password_reset_does_not_get_around_it",
    ],
    "django-crispy-forms": ["applications/test_screening.py"],
    "django-fsm-2": ["test_docs.py::test_the_state_diagrams_match_the_models"],
    "django-ninja": [
        "design/test_api.py",
        "api/test_records.py::test_following_next_gives_every_match_once",
        "api/test_records.py::test_the_reference_covers_every_route_and_loads_nothing_from_elsewhere",
    ],
    "django-storages": ["deploy/test_bucket.py::test_a_file_that_has_gone_from_the_bucket_is_named"],
    "filelock": ["backup/test_encryption.py::test_age_and_tar_open_a_backup_without_stormdesk"],
    "ftfy": ["imports/test_reading.py::test_an_ordinary_variant_of_a_sample_reads_as_the_clean_file"],
    "holidays": ["ordinance/test_named_holidays.py"],
    "icalendar": ["today/test_today.py::test_the_feed_follows_a_case_and_keeps_typed_text_as_text"],
    "markdown-it-py": ["help/test_help.py::test_another_town_reads_its_own_words"],
    "numpy": ["design/test_hydrology.py::test_peaks_are_within_5_percent_of_published_results"],
    "openpyxl": ["imports/test_reading.py::test_a_workbooks_numbers_formats_and_merged_cells_are_read_as_shown"],
    "pikepdf": ["pdf/test_stamp.py::test_every_page_keeps_its_text_and_gains_the_stamp"],
    "pillow": ["pdf/test_pictures.py::test_a_photo_comes_out_upright_reduced_and_without_the_cameras_metadata"],
    "pillow-heif": ["pdf/test_pictures.py::test_a_photo_comes_out_upright_reduced_and_without_the_cameras_metadata"],
    "psutil": ["jobs/test_processes.py::test_a_job_that_is_killed_or_passes_the_cap_says_so_and_the_next_one_runs"],
    "psycopg": ["deploy/test_pooler.py::test_queries_are_planned_for_a_small_office"],
    "pydantic": ["design/test_api.py"],
    "pyrage": ["backup/test_encryption.py::test_age_and_tar_open_a_backup_without_stormdesk"],
    "segno": ["construction/test_pages.py::test_the_placard_is_one_page_whose_code_leads_to_the_status_page"],
    "tzdata": ["applications/test_screening.py"],
    "waitress": ["deploy/test_server.py"],
    "weasyprint": [
        "pdf/test_scripts.py::test_a_name_prints_on_a_stamp",
        "pdf/test_letters.py::test_a_letter_is_tagged_and_titled",
        "pdf/test_letters.py::test_rendering_loads_no_file_that_the_html_names",
    ],
    "whitenoise": ["shared/test_compression.py"],
    "xlsxwriter": ["exports/test_workbooks.py"],
}


def selection() -> list[str]:
    return sorted({f"tests/{test}" for tests in TESTS.values() for test in tests})


def install() -> dict[str, str]:
    """Install whatever differs from the usual pins, and return the variables that put it first."""
    usual = _pins("requirements.txt")
    wanted = "\n".join(pin for pin in _pins("requirements-lowest.txt") if pin not in usual)
    stamp, note = FOLDER / "complete", f"{virtualenv.PYTHON.resolve()}\n{wanted}"
    with virtualenv.locked():
        if not (stamp.exists() and stamp.read_text() == note):
            shutil.rmtree(FOLDER, ignore_errors=True)
            FOLDER.mkdir()
            options = ["--no-deps", "--no-compile", "--only-binary=:all:", f"--target={FOLDER}"]
            if subprocess.run([*virtualenv.PIP_INSTALL, *options, *wanted.splitlines()]).returncode != 0:
                raise SetupError("Could not install the lowest versions. Check the internet connection.")
            stamp.write_text(note)
    return {"PYTHONPATH": str(FOLDER)}


def _pins(name: str) -> list[str]:
    return (ROOT / name).read_text().splitlines()
