"""Work too heavy for a web request. Subclass `work.Work`, and hand it to `queue.ask`. See docs/jobs.md."""
