"""Work too heavy for a web request. Subclass `work.Work`, and hand it to `queue.ask`.

Two lanes each run one job at a time for the whole office: imports and exports take the long one, and all else the quick
one. A thread of `serve`, or a Celery worker, supervises a child process under a lease and a memory cap. The same
request made twice is one job. A result is not a record, so it stays out of backups and exports.
"""
