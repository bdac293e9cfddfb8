"""The same elements in other arrangements. Most of these are views."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from . import _core
from ._array import Array, ArrayLike, shape_from
from ._creation import empty
from ._dtypes import Axes, ShapeLike
from ._exchange import asarray


def axes_of(axis: Axes, ndim: int) -> tuple[int, ...]:
    return tuple(range(ndim)) if axis is None else normalize_axis_tuple(shape_from(axis), ndim)


def reshape(a: ArrayLike, shape: ShapeLike) -> Array:
    """The elements in row-major order, as a view if they are spaced to allow it."""
    a = asarray(a)
    sizes = list(shape_from(shape))
    if sizes.count(-1) == 1 and (known := -math.prod(sizes)) > 0:
        sizes[sizes.index(-1)] = a.size // known
    if math.prod(sizes) != a.size or min(sizes, default=0) < 0:
        raise ValueError(f"cannot reshape array of size {a.size} into shape {shape_from(shape)}")
    if view := a._view.reshaped(sizes):
        return Array(view, a._is_writable, a._is_borrowed)
    result = empty(sizes, a.dtype)
    reshape(result, a.shape)[...] = a
    return result


def ravel(a: ArrayLike) -> Array:
    """The elements in row-major order, in one dimension: a view only if they lie together."""
    a = asarray(a)
    line = reshape(a, a.size)
    return line if a.size < 2 or line._view.strides == (1,) else line.copy()


def transpose(a: ArrayLike, axes: Sequence[int] | None = None) -> Array:
    """A view with the axes in that order, by default reversed."""
    a = asarray(a)
    order = axes_of(axes, a.ndim)[:: -1 if axes is None else 1]
    if len(order) != a.ndim:
        raise ValueError("axes don't match array")
    shape, strides = a.shape, a._view.strides
    return a._relaid([shape[d] for d in order], [strides[d] for d in order])


def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Array:
    """A view with two axes exchanged."""
    a = asarray(a)
    order = list(range(a.ndim))
    first, second = normalize_axis_index(axis1, a.ndim), normalize_axis_index(axis2, a.ndim)
    order[first], order[second] = second, first
    return transpose(a, order)


def moveaxis(a: ArrayLike, source: int | Sequence[int], destination: int | Sequence[int]) -> Array:
    """A view with those axes in other places."""
    a = asarray(a)
    numbered = np.empty(range(a.ndim))
    return transpose(a, np.moveaxis(numbered, source, destination).shape)


def expand_dims(a: ArrayLike, axis: int | Sequence[int]) -> Array:
    """A view with new axes of size 1."""
    a = asarray(a)
    ndim = a.ndim + len(shape_from(axis))
    added = axes_of(axis, ndim)
    return a[(*(None if d in added else slice(None) for d in range(ndim)), ...)]


def squeeze(a: ArrayLike, axis: Axes = None) -> Array:
    """A view without those axes of size 1, by default all of them."""
    a = asarray(a)
    gone = [d for d in axes_of(axis, a.ndim) if axis is not None or a.shape[d] == 1]
    if any(a.shape[d] != 1 for d in gone):
        raise ValueError("cannot select an axis to squeeze out which has size not equal to one")
    return reshape(a, [size for d, size in enumerate(a.shape) if d not in gone])


def flip(a: ArrayLike, axis: Axes = None) -> Array:
    """A view that runs backwards along those axes, by default all."""
    a = asarray(a)
    flipped = axes_of(axis, a.ndim)
    return a[(*(slice(None, None, -1 if d in flipped else 1) for d in range(a.ndim)), ...)]


def _read_only(a: Array) -> Array:
    a._is_writable = False
    return a


def broadcast_to(a: ArrayLike, shape: ShapeLike) -> Array:
    """A read-only view that repeats the array."""
    a, shape = asarray(a), shape_from(shape)
    if np.broadcast_shapes(a.shape, shape) != shape:
        raise ValueError(f"could not broadcast from shape {a.shape} to shape {shape}")
    own = [0 if size == 1 else step for size, step in zip(a.shape, a._view.strides, strict=True)]
    return _read_only(a._relaid(shape, [0] * (len(shape) - a.ndim) + own))


def sliding_window_view(a: ArrayLike, window_shape: int, axis: int = -1) -> Array:
    """A read-only view of every window along an axis. A new last axis runs along each."""
    a = asarray(a)
    axis = normalize_axis_index(axis, a.ndim)
    shape, strides, window_shape = list(a.shape), a._view.strides, operator.index(window_shape)
    if not 0 <= window_shape <= shape[axis]:
        raise ValueError(f"a window of {window_shape} does not fit an axis of {shape[axis]}")
    shape[axis] -= window_shape - 1
    return _read_only(a._relaid([*shape, window_shape], [*strides, strides[axis]]))


def roll(a: ArrayLike, shift: int | Sequence[int], axis: Axes = None) -> Array:
    """The elements moved along the axes, with those that leave one end entering the other."""
    a = asarray(a)
    if axis is None:
        return reshape(roll(ravel(a), shift, 0), a.shape)
    first = [0] * a.ndim
    for each, along in np.broadcast(shift, axis):
        d = normalize_axis_index(along, a.ndim)
        first[d] = (first[d] - int(each)) % max(a.shape[d], 1)
    return Array(_core.rotate(a._view, first))


def concatenate(arrays: Sequence[ArrayLike], axis: int | None = 0) -> Array:
    """The arrays joined along an axis that they have."""
    parts = [asarray(a) if axis is not None else ravel(a) for a in arrays]
    if not parts:
        raise ValueError("need at least one array to concatenate")
    axis = normalize_axis_index(axis or 0, parts[0].ndim)
    if len({(a.ndim, a.shape[:axis], a.shape[axis + 1 :]) for a in parts}) != 1:
        shapes = ", ".join(str(a.shape) for a in parts)
        raise ValueError(f"the shapes are {shapes}, but may differ only along axis {axis}")
    shape = list(parts[0].shape)
    shape[axis] = sum(a.shape[axis] for a in parts)
    result = empty(shape, np.result_type(*(a.dtype for a in parts)))
    start = 0
    for a in parts:
        result[(*[slice(None)] * axis, slice(start, start + a.shape[axis]))] = a
        start += a.shape[axis]
    return result


def stack(arrays: Sequence[ArrayLike], axis: int = 0) -> Array:
    """The arrays joined along a new axis."""
    return concatenate([expand_dims(a, axis) for a in arrays], axis)
