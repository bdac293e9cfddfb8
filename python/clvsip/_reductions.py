"""Work along axes. A result with no dimensions is still an Array, so nothing waits for it."""

from __future__ import annotations

import builtins
import math
from collections.abc import Callable

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from . import _core
from ._array import Array, ArrayLike
from ._core import Reduction
from ._dtypes import Axes, DType, inexact, real_part
from ._elementwise import isnan, sqrt, where
from ._exchange import asarray
from ._shapes import axes_of, expand_dims, moveaxis, ravel, reshape, transpose


def _count(a: Array, axis: Axes) -> int:
    return math.prod(a.shape[d] for d in axes_of(axis, a.ndim))


def _folded(a: Array, axis: Axes, keepdims: bool, fold: Callable[[Array, int], Array]) -> Array:
    """Has `fold` take away one axis of at least two, which stands for all those of `axis`."""
    axes = sorted(axes_of(axis, a.ndim))
    kept = [d for d in range(a.ndim) if d not in axes]
    shape = [a.shape[d] for d in kept]
    if len(axes) == 1 and kept:
        result = fold(a, axes[0])
    else:
        lines = reshape(transpose(a, kept + axes), (math.prod(shape), _count(a, axis)))
        result = reshape(fold(lines, 1), shape)
    return expand_dims(result, axes) if keepdims else result


def _whole(kind: Reduction, a: Array, dtype: DTypeLike, keepdims: bool) -> Array:
    result = Array(_core.reduce(kind, a._term(dtype))).astype(dtype, copy=False)
    return reshape(result, [1] * a.ndim) if keepdims else result


def _sum_dtype(a: Array, dtype: DTypeLike | None) -> DType:
    return np.empty(0, a.dtype).sum(dtype=dtype).dtype  # type: ignore[no-any-return]


def sum(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Array:
    """The sum along those axes, by default all."""
    a = asarray(a)
    wide = _sum_dtype(a, dtype)
    axes = axes_of(axis, a.ndim)
    if len(axes) == a.ndim and a.size:
        return _whole(Reduction.sum, a, wide, keepdims)
    if len(axes) != 2 or a.ndim != 3:
        return _folded(
            a, axis, keepdims, lambda x, d: Array(_core.sum_along(x._term(wide), d))
        ).astype(wide, copy=False)
    # One axis after the other needs no copy.
    partial = sum(a, builtins.max(axes), wide, keepdims=keepdims)
    return sum(partial, builtins.min(axes), wide, keepdims=keepdims)


def mean(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Array:
    """The mean along those axes, by default all."""
    a = asarray(a)
    dtype = inexact(a.dtype) if dtype is None else dtype
    return (sum(a, axis, dtype, keepdims=keepdims) / _count(a, axis)).astype(dtype, copy=False)


def var(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
) -> Array:
    """The variance along those axes, by default all."""
    a = asarray(a)
    deviations = a - mean(a, axis, dtype, keepdims=True)
    squares = Array(_core.Function("magsq")(deviations._term()).evaluate())
    wide = None if dtype is None else real_part(np.dtype(dtype))
    return sum(squares, axis, wide, keepdims=keepdims) / builtins.max(_count(a, axis) - ddof, 0)


def std(
    a: ArrayLike,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    ddof: float = 0,
    keepdims: bool = False,
) -> Array:
    """The standard deviation along those axes, by default all."""
    return sqrt(var(a, axis, dtype, ddof=ddof, keepdims=keepdims))


def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """How many values are not zero."""
    return sum(asarray(a).astype(bool, copy=False), axis, keepdims=keepdims)


def any(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether any value is not zero."""
    return count_nonzero(a, axis, keepdims=keepdims) != 0


def all(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """Whether no value is zero."""
    a = asarray(a)
    return count_nonzero(a, axis, keepdims=keepdims) == _count(a, axis)


def _require_values(a: Array, axis: Axes) -> None:
    if _count(a, axis) == 0:
        raise ValueError(f"an array of shape {a.shape} has no values along that axis")


def _extremum(kind: Reduction, a: Array, axis: Axes, keepdims: bool) -> Array:
    """It skips NaN."""
    _require_values(a, axis)
    if len(axes_of(axis, a.ndim)) == a.ndim:
        return _whole(kind, a, a.dtype, keepdims)
    found = _folded(
        a, axis, keepdims, lambda x, d: Array(_core.extremum_along(kind, x._term(), d)[0])
    )
    return found.astype(a.dtype, copy=False)


def _with_nan(result: Array, a: Array, axis: Axes, keepdims: bool) -> Array:
    """The library skips NaN, and NumPy lets it through. That takes a second pass."""
    if a.dtype.kind != "f":
        return result
    return where(_extremum(Reduction.maximum, isnan(a), axis, keepdims), np.nan, result)


def nanmax(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest value that is not NaN. It reads the array once, and `max` twice."""
    return _extremum(Reduction.maximum, asarray(a), axis, keepdims)


def nanmin(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The least value that is not NaN. It reads the array once, and `min` twice."""
    return _extremum(Reduction.minimum, asarray(a), axis, keepdims)


def max(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The greatest value along those axes, or NaN if there is one."""
    a = asarray(a)
    return _with_nan(nanmax(a, axis, keepdims=keepdims), a, axis, keepdims)


def min(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The least value along those axes, or NaN if there is one."""
    a = asarray(a)
    return _with_nan(nanmin(a, axis, keepdims=keepdims), a, axis, keepdims)


def _place(kind: Reduction, a: Array, axis: int | None, keepdims: bool) -> Array:
    def fold(x: Array, d: int) -> Array:
        place = Array(_core.extremum_along(kind, x._term(), d)[1])
        if x.dtype.kind != "f":
            return place
        has_nan, first_nan = _core.extremum_along(Reduction.maximum, isnan(x)._term(), d)
        return where(Array(has_nan), Array(first_nan), place)

    _require_values(a, axis)
    return _folded(a, axis, keepdims, fold)


def argmax(a: ArrayLike, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The first place of the greatest value, or of NaN."""
    return _place(Reduction.maximum, asarray(a), axis, keepdims)


def argmin(a: ArrayLike, axis: int | None = None, *, keepdims: bool = False) -> Array:
    """The first place of the least value, or of NaN."""
    return _place(Reduction.minimum, asarray(a), axis, keepdims)


def median(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The middle value, or the mean of the middle two."""
    a = asarray(a)
    _require_values(a, axis)
    dtype = inexact(a.dtype)
    middle = _folded(a, axis, keepdims, lambda x, d: Array(_core.median_along(x._term(dtype), d)))
    return _with_nan(middle, a, axis, keepdims)


def _along(a: ArrayLike, axis: int | None) -> tuple[Array, int]:
    """With no axis, the array is taken as one line."""
    if axis is None:
        return ravel(a), 0
    a = asarray(a)
    return a, normalize_axis_index(axis, a.ndim)


def cumsum(a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None) -> Array:
    """The running sums along an axis."""
    a, axis = _along(a, axis)
    wide = _sum_dtype(a, dtype)
    return Array(_core.scan(a._term(wide), axis)).astype(wide, copy=False)


def sort(a: ArrayLike, axis: int | None = -1) -> Array:
    """A copy in rising order, with NaN last."""
    a, axis = _along(a, axis)
    return Array(_core.sort(a._term(), axis, False)).astype(a.dtype, copy=False)


def argsort(a: ArrayLike, axis: int | None = -1) -> Array:
    """The indices that sort the array. Equal values keep their order."""
    a, axis = _along(a, axis)
    # Adding zero makes -0 equal to 0.
    return Array(_core.sort((a + 0 if a.dtype.kind == "f" else a)._term(), axis, True))


def diff(a: ArrayLike, n: int = 1, axis: int = -1) -> Array:
    """The differences between neighbours, taken `n` times."""
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    a = moveaxis(a, axis, 0)
    for _ in range(n):
        a = a[1:] != a[:-1] if a.dtype == bool else a[1:] - a[:-1]
    return moveaxis(a, 0, axis)


def unwrap(p: ArrayLike, axis: int = -1, *, period: float = 2 * np.pi) -> Array:
    """The values plus whole periods, so that no step exceeds half of one."""
    p, axis = _along(p, axis)
    return Array(_core.unwrap(p.astype(inexact(p.dtype), copy=False)._view, axis, period))
