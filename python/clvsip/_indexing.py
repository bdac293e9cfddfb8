"""`a[key]`: slices are views, and arrays of indices gather and scatter."""

from __future__ import annotations

import operator
from typing import Any, Literal

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import NDArray

from . import _core
from ._array import Array, ArrayLike
from ._creation import empty
from ._dtypes import constant
from ._exchange import asarray
from ._shapes import ravel, reshape


def _is_basic(part: Any) -> bool:
    if isinstance(part, (int, np.integer, slice)):
        return not isinstance(part, bool)
    return part is None or part is Ellipsis


def _sliced(a: Array, key: tuple[Any, ...]) -> Array:
    given = sum(part is not None and part is not Ellipsis for part in key)
    ellipses = key.count(Ellipsis)
    if ellipses > 1:
        raise IndexError("an index can only have a single ellipsis ('...')")
    if given > a.ndim:
        raise IndexError(
            f"too many indices for array: it has {a.ndim} axes, but {given} are indexed"
        )
    split = key.index(Ellipsis) if ellipses else len(key)
    axes = enumerate(zip(a.shape, a._view.strides, strict=True))
    shape: list[int] = []
    strides: list[int] = []
    offset = 0
    for part in (*key[:split], *[slice(None)] * (a.ndim - given), *key[split + 1 :]):
        if part is None:
            shape.append(1)
            strides.append(1)
            continue
        axis, (size, stride) = next(axes)
        if isinstance(part, slice):
            chosen = range(size)[part]
            shape.append(len(chosen))
            strides.append(stride * chosen.step if len(chosen) > 1 else 1)
            offset += stride * chosen.start
        elif -size <= (index := operator.index(part)) < size:
            offset += stride * (index % size)
        else:
            raise IndexError(f"index {index} is out of bounds for axis {axis} with size {size}")
    return a._relaid(shape, strides, offset)


def _numbered(a: Array, key: tuple[Any, ...]) -> tuple[Array, NDArray[np.int64]]:
    """A vector over the array's memory, and the places in it that NumPy finds for the key."""
    key = tuple(np.asarray(part) if isinstance(part, Array) else part for part in key)
    places = np.zeros(np.broadcast_to(False, a.shape)[key].shape, np.int64)
    span, first = 1, 0
    for axis, (size, stride) in enumerate(zip(a.shape, a._view.strides, strict=True)):
        steps = np.arange(size).reshape(-1, *[1] * (a.ndim - 1 - axis)) * stride
        places += np.broadcast_to(steps, a.shape)[key]
        span += abs(stride) * (size - 1)
        first += min(stride, 0) * (size - 1)
    return a._relaid([span if a.size else 0], [1], first), places - first


def take(
    a: ArrayLike,
    indices: ArrayLike,
    axis: int | None = None,
    mode: Literal["raise", "wrap", "clip"] = "raise",
) -> Array:
    """The values at those indices along an axis. Only `raise` waits for the indices."""
    a, indices = asarray(a) if axis is not None else ravel(a), asarray(indices)
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"mode is {mode!r}, but must be 'raise', 'wrap' or 'clip'")
    axis = normalize_axis_index(axis or 0, a.ndim)
    places = reshape(indices if indices.size else indices.astype(np.int64), indices.shape or 1)
    rule = _core.OutOfRange["error" if mode == "raise" else mode]
    result = Array(_core.take(a._view, places._view, axis, rule))
    return reshape(result, a.shape[:axis] + indices.shape + a.shape[axis + 1 :])


def nonzero(a: ArrayLike) -> tuple[Array, ...]:
    """Wait for the values, and give the indices along each axis of those that are not zero."""
    return tuple(map(asarray, np.nonzero(np.asarray(a))))


def _parts(key: Any) -> tuple[Any, ...]:
    """An integer with no dimensions, as from `argmax`, selects a view as any other does."""
    return tuple(
        int(part)
        if isinstance(part, (Array, np.ndarray)) and not part.shape and part.dtype.kind in "iu"
        else part
        for part in (key if isinstance(key, tuple) else (key,))
    )


def get(a: Array, key: Any) -> Array:
    key = _parts(key)
    if all(map(_is_basic, key)):
        view = _sliced(a, key)
        # NumPy gives a scalar, which later writes do not change.
        return view if view.shape or Ellipsis in key else view.copy()
    *before, last = key
    is_whole = all(isinstance(part, slice) and part == slice(None) for part in before)
    if is_whole and len(key) <= a.ndim and isinstance(last, Array) and last.dtype.kind in "iu":
        return take(a, last, len(before))
    memory, places = _numbered(a, key)
    return take(memory, places, mode="clip")


def _values_for(a: Array, value: ArrayLike) -> _core.Term:
    if isinstance(value, (int, float, complex, np.generic)):
        return constant(value, a.dtype)
    values = asarray(value, None if isinstance(value, Array) else a.dtype)
    if values.dtype.kind == "c" and a.dtype.kind != "c":
        values = values.astype(a.dtype)  # which warns
    return values._term(a.dtype)


def put(a: Array, key: Any, value: ArrayLike) -> None:
    key = _parts(key)
    term = _values_for(a, value)
    if all(map(_is_basic, key)):
        target = _sliced(a, key)
        # As at the end of `a[key] += b`.
        is_done = isinstance(value, Array) and target._view.is_same(value._view)
        if not (is_done and target._is_writable):
            target._assign(term, value)
        return

    mask = key[0]
    is_mask = isinstance(mask, Array) and mask.dtype == bool and mask.shape == a.shape
    if len(key) == 1 and is_mask and np.ndim(value) == 0:
        a._assign(_core.select(mask._term(), term, a._term()), mask, value)
        return
    if not a._is_writable:
        raise ValueError("assignment destination is read-only")
    memory, places = _numbered(a, key)
    values = empty(places.shape, a.dtype)
    values._assign(term)
    # Of several values for one place, the last counts.
    distinct, from_end = np.unique(places.ravel()[::-1], return_index=True)
    chosen = take(values, places.size - 1 - from_end, mode="clip")
    _core.put(memory._view, asarray(distinct)._view, chosen._term())
