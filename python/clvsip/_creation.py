"""New arrays. As in NumPy the default dtype is float64, which most GPUs are slow in."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._array import Array, ArrayLike, shape_from
from ._dtypes import ShapeLike, type_of
from ._exchange import asarray


def empty(shape: ShapeLike, dtype: DTypeLike | None = None) -> Array:
    """An array whose values are unspecified."""
    return Array(_core.View(type_of(np.dtype(dtype)), shape_from(shape)), is_scalar=False)


def full(shape: ShapeLike, fill_value: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """An array with that value everywhere."""
    if dtype is None:
        dtype = (fill_value if isinstance(fill_value, Array) else np.asarray(fill_value)).dtype
    result = empty(shape, dtype)
    result[...] = fill_value
    return result


def zeros(shape: ShapeLike, dtype: DTypeLike | None = None) -> Array:
    """An array of zeros."""
    return full(shape, 0, np.dtype(dtype))


def ones(shape: ShapeLike, dtype: DTypeLike | None = None) -> Array:
    """An array of ones."""
    return full(shape, 1, np.dtype(dtype))


def empty_like(a: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """As `empty`, with the shape and by default the dtype of `a`."""
    model = a if isinstance(a, Array) else np.asarray(a)
    return empty(model.shape, model.dtype if dtype is None else dtype)


def full_like(a: ArrayLike, fill_value: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """As `full`, with the shape and by default the dtype of `a`."""
    result = empty_like(a, dtype)
    result[...] = fill_value
    return result


def zeros_like(a: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """As `zeros`, with the shape and by default the dtype of `a`."""
    return full_like(a, 0, dtype)


def ones_like(a: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """As `ones`, with the shape and by default the dtype of `a`."""
    return full_like(a, 1, dtype)


def arange(
    start: float, stop: float | None = None, step: float = 1, dtype: DTypeLike | None = None
) -> Array:
    """The values from `start` up to `stop`, or from 0 up to `start`."""
    if stop is None:
        start, stop = 0, start
    # A narrow integer of NumPy's would wrap.
    start, stop, step = (np.asarray(each).item() for each in (start, stop, step))
    wide = np.result_type(np.int64, start, stop, step)
    count = -int((start - stop) // step) if wide.kind == "i" else math.ceil((stop - start) / step)
    values: Array = Array(_core.indices(max(count, 0)).evaluate()) * step + start
    return values.astype(wide if dtype is None else dtype, copy=False)


def linspace(
    start: float, stop: float, num: int = 50, endpoint: bool = True, dtype: DTypeLike | None = None
) -> Array:
    """`num` evenly spaced values."""
    return asarray(np.linspace(start, stop, num, endpoint, dtype=dtype))


def eye(N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None) -> Array:
    """Ones on diagonal `k`, and zeros elsewhere."""
    return (arange(N)[:, None] + k == arange(N if M is None else M)).astype(np.dtype(dtype))
