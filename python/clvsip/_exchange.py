"""Values to and from NumPy."""

from __future__ import annotations

import mmap
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds
from numpy.lib.stride_tricks import as_strided
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._array import Array, ArrayLike
from ._dtypes import DTYPES, type_of


def _host_view(view: _core.View, access: _core.Access) -> NDArray[Any]:
    dtype = DTYPES[view.type]
    if 0 in view.shape:
        return np.empty(view.shape, dtype)
    strides = [stride * dtype.itemsize for stride in view.strides]
    memory = _core.lend(view, access)
    return np.ndarray(view.shape, dtype, memory, view.offset * dtype.itemsize, strides)


def to_numpy(x: Array, dtype: DTypeLike | None, copy: bool | None) -> NDArray[Any]:
    if copy is not False:
        return np.array(_host_view(x._view, _core.Access.read), dtype, order="C")
    # NumPy's own memory is always kept in step.
    shared = _host_view(x._view, _core.Access.read if x._is_borrowed else _core.Access.share)
    shared.flags.writeable = x._is_writable
    return np.asarray(shared, dtype, copy=False)


def _is_constant(a: object) -> bool:
    """Whether the memory itself is read-only. An array's flag is not enough: it can be undone."""
    while isinstance(a, np.ndarray) and not a.flags.writeable:
        a = a.base
    if isinstance(a, memoryview):
        a = a.obj
    return isinstance(a, (bytes, mmap.mmap)) and memoryview(a).readonly


def can_borrow(a: NDArray[Any]) -> bool:
    steps = (a.ctypes.data, *a.strides)
    return a.dtype.isnative and a.size != 0 and all(step % a.itemsize == 0 for step in steps)


def _borrowed(a: NDArray[Any]) -> Array:
    first, end = byte_bounds(a)
    lowest = a[(*(slice(-1, None) if s < 0 else slice(1) for s in a.strides), ...)].reshape(1)
    memory = as_strided(np.ascontiguousarray(lowest).view(np.uint8), (end - first,), (1,))
    offset = (a.ctypes.data - first) // a.itemsize
    strides = [stride // a.itemsize for stride in a.strides]
    view = _core.borrow(memory)
    return Array(
        view.relaid(type_of(a.dtype), offset, a.shape, strides),
        a.flags.writeable,
        is_borrowed=True,
        is_scalar=False,
    )


def asarray(a: ArrayLike, dtype: DTypeLike | None = None, *, copy: bool | None = None) -> Array:
    """An Array with these values.

    By default a NumPy array is copied, unless its memory is read-only, as a file's may be. With
    `copy=False` the two share their memory, and each sees the other's writes. A statement on such
    memory always takes the values that it has at the call.
    """
    if isinstance(a, Array):
        if copy is False and dtype is not None and a.dtype != dtype:
            raise ValueError(f"converting {a.dtype} to {np.dtype(dtype)} needs a copy")
        return a.astype(a.dtype if dtype is None else dtype, copy=bool(copy))

    values = np.asarray(a, dtype, copy=False if copy is False else None)
    own_type = type_of(values.dtype)
    if not copy and (copy is False or _is_constant(values)) and can_borrow(values):
        return _borrowed(values)
    if copy is False and values.size != 0:
        raise ValueError("the memory is not aligned, or in another byte order, so it needs a copy")
    view = _core.View(own_type, values.shape)
    np.copyto(_host_view(view, _core.Access.write), values)
    return Array(view, is_scalar=False)


def array(a: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """A new Array with these values."""
    return asarray(a, dtype, copy=True)


def asnumpy(a: ArrayLike) -> NDArray[Any]:
    """Wait for the values, and give a NumPy array of its own. It is `numpy.asarray(a)`."""
    return np.asarray(a)
