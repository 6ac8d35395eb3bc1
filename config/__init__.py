"""Settings, URLs, the Celery app and the `stormdesk` command."""
