"""Pages for preparing and answering applications."""
