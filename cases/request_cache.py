"""A page asks the same few questions from many places. While it only reads, each is put to the database once."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

Answer = TypeVar("Answer")
Arguments = TypeVarTuple("Arguments")

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def only_reading() -> Iterator[None]:
    before = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(before)


def asked_once(question: Callable[[*Arguments], Answer]) -> Callable[[*Arguments], Answer]:
    """Only for what takes a person's action to change. Showing a page may still record a lapse or an expiry."""

    @wraps(question)
    def ask(*arguments: *Arguments) -> Answer:
        if (answers := _answers.get()) is None:
            return question(*arguments)
        if (key := (question, *arguments)) not in answers:
            answers[key] = question(*arguments)
        return answers[key]

    return ask
