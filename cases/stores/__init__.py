"""Where documents are kept. Each store saves a file whole or not at all, under the very name given, and fails with
an OSError."""
