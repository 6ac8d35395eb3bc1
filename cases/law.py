from ordinance.law import Law, load


def law() -> Law:
    """The ordinance that this office administers."""
    return load()
