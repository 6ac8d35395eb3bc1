"""Rows set aside in a file, so that an export's memory does not grow with the office."""

import os
import pickle
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO, Generic, TypeVar

Item = TypeVar("Item")
_AT_ONCE = 200


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, _AT_ONCE)):
        yield batch


class Spool(Generic[Item]):
    """Can be read again and again. Several may share one file."""

    def __init__(self, file: IO[bytes], items: Iterable[Item]) -> None:
        self._file, self._starts, self._length = file, [], 0
        for batch in batches(items):
            self._starts.append(file.seek(0, os.SEEK_END))
            self._length += len(batch)
            pickle.dump(batch, file)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)
