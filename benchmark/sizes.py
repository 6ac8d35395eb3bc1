"""Keeps the office as it was at a tenth of its size, so that the two sizes can be timed turn about."""

import shutil
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections

Result = TypeVar("Result")


def smaller_name(database: object) -> str:
    return f"{database}_smaller"


class Smaller:
    def __init__(self, own: Any) -> None:
        self._own = own

    @classmethod
    def copy_of_this_one(cls) -> "Smaller":
        own = connection.copy()
        name = own.settings_dict["NAME"]
        own.settings_dict["NAME"] = smaller_name(name)
        if connection.vendor == "sqlite":
            connection.close()  # Which empties the write-ahead log into the file.
            shutil.copyfile(name, smaller_name(name))
        else:
            with connection.cursor() as cursor:
                cursor.execute(f'CREATE DATABASE "{smaller_name(name)}" TEMPLATE "{name}"')
        return cls(own)

    def run(self, work: Callable[[], Result]) -> Result:
        usual, connections[DEFAULT_DB_ALIAS] = connections[DEFAULT_DB_ALIAS], self._own
        try:
            return work()
        finally:
            connections[DEFAULT_DB_ALIAS] = usual
