"""Where work runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from . import _core


@contextmanager
def backend(name: Literal["auto", "cpu", "opencl"]) -> Iterator[None]:
    """Override CLVSIP_BACKEND for this thread, within a `with` statement."""
    if name not in _core.Backend.__members__:
        raise ValueError(f"the backend is {name!r}, but must be 'auto', 'cpu' or 'opencl'")
    scope = _core.BackendScope(_core.Backend[name])
    try:
        yield
    finally:
        scope.end()
