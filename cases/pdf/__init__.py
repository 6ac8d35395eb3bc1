"""Making, merging, examining and stamping PDFs. Nothing here touches the database."""
