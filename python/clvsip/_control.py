"""Where work runs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from . import _core


class _Choices(threading.local):
    """A thread's open `with` statements. Those of coroutines may end in any order."""

    def __init__(self) -> None:
        self.open: dict[object, _core.Backend] = {}
        self.scope: _core.BackendScope | None = None

    def apply_latest(self) -> None:
        if self.scope:
            self.scope.end()
        self.scope = _core.BackendScope([*self.open.values()][-1]) if self.open else None


_choices = _Choices()


@contextmanager
def backend(name: Literal["auto", "cpu", "opencl"]) -> Iterator[None]:
    """Override CLVSIP_BACKEND for this thread, within a `with` statement."""
    if name not in _core.Backend.__members__:
        raise ValueError(f"the backend is {name!r}, but must be 'auto', 'cpu' or 'opencl'")
    key, own = object(), _choices.open
    own[key] = _core.Backend[name]
    try:
        _choices.apply_latest()
        yield
    finally:
        del own[key]
        _choices.apply_latest()
