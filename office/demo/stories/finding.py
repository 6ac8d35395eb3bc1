from collections.abc import Callable

from office.demo.stage import Stage, Story

STORIES: list[Callable[[Stage], Story]] = []
