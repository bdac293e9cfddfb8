"""Products, and many small solves and decompositions at once, as in `numpy.linalg`.

Each function takes one matrix or a stack of them. Those that may raise `LinAlgError` wait to find
out. For one large matrix, use `numpy.linalg`: it is the LAPACK that the C++ solvers call.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from . import _core
from ._array import Array, ArrayLike
from ._creation import eye
from ._dtypes import Axes, DType, inexact
from ._elementwise import absolute, sqrt
from ._exchange import asarray
from ._reductions import max, sum
from ._shapes import axes_of, broadcast_to, ravel, reshape

__all__ = [
    "LinAlgError",
    "cholesky_solve",
    "covariance",
    "eigh",
    "eigvalsh",
    "inv",
    "least_squares",
    "matmul",
    "norm",
    "solve",
    "svdvals",
]

_MOST_ORDER = 64


def _stacked(a: Array, count: tuple[int, ...]) -> Array:
    return broadcast_to(a, (*(count or (1,)), *a.shape[-2:]))


def matmul(a: ArrayLike, b: ArrayLike) -> Array:
    """The matrix product, `a @ b`."""
    a, b = asarray(a), asarray(b)
    if not (a.ndim and b.ndim) or a.shape[-1] != b.shape[-min(b.ndim, 2)]:
        raise ValueError(f"matmul: cannot multiply shape {a.shape} by shape {b.shape}")
    dtype = np.result_type(a.dtype, b.dtype)
    count = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    shape = (*count, *a.shape[-2:-1], *(b.shape[-1:] if b.ndim > 1 else ()))
    left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    if count:
        left, right = _stacked(left, count), _stacked(right, count)
    product = Array(_core.product(left._term(dtype), right._term(dtype)))
    return reshape(product, shape).astype(dtype, copy=False)


def dot(a: ArrayLike, b: ArrayLike) -> Array:
    """The sum of products over the last axis of `a` and the last but one of `b`."""
    a, b = asarray(a), asarray(b)
    if not (a.ndim and b.ndim):
        return a * b
    if a.ndim > 1 and b.ndim == 3:
        columns = reshape(b.transpose(1, 0, 2), (b.shape[1], b.shape[0] * b.shape[2]))
        return reshape(a @ columns, (*a.shape[:-1], b.shape[0], b.shape[2]))
    return a @ b


def vdot(a: ArrayLike, b: ArrayLike) -> Array:
    """The sum of conj(a) b over all elements."""
    line = ravel(a)
    return (line.conj() if line.dtype.kind == "c" else line) @ ravel(b)


def outer(a: ArrayLike, b: ArrayLike) -> Array:
    """Each element of `a` times each of `b`."""
    return ravel(a)[:, None] * ravel(b)


def norm(
    x: ArrayLike,
    ord: float | Literal["fro"] | None = None,
    axis: Axes = None,
    keepdims: bool = False,
) -> Array:
    """A vector's norm of order 1, 2 or infinity, or the Frobenius norm of a matrix."""
    x = asarray(x)
    sizes = absolute(x.astype(inexact(x.dtype), copy=False))
    dimensions = len(axes_of(axis, x.ndim))
    if ord is None or (ord, dimensions) in ((2, 1), ("fro", 2)):
        return sqrt(sum(sizes * sizes, axis, keepdims=keepdims))
    if dimensions != 1 or ord not in (1, np.inf):
        raise ValueError(f"clvsip has no norm of order {ord!r} over {dimensions} axes")
    return sum(sizes, axis, keepdims=keepdims) if ord == 1 else max(sizes, axis, keepdims=keepdims)


def _matrices(a: ArrayLike, square: bool = True) -> Array:
    a = asarray(a)
    if a.ndim < 2 or (square and a.shape[-1] != a.shape[-2]):
        raise LinAlgError(f"an array of shape {a.shape} is no {'square ' * square}matrix")
    return a


def _batch(a: Array, dtype: DType | None = None) -> _core.Term:
    return _stacked(a, a.shape[:-2])._term(inexact(a.dtype) if dtype is None else dtype)


def _checked(a: Array, problem: str, *results: _core.View) -> list[Array]:
    """The results for `a`, less their flags."""
    *values, flags = map(Array, results)
    if not flags.all():
        raise LinAlgError(problem + (f" (matrix {int(flags.argmin())})" if a.ndim == 3 else ""))
    return [each if a.ndim == 3 else each[0] for each in values]


def _solution(a: Array, b: ArrayLike, by_cholesky: bool, problem: str) -> Array:
    b = asarray(b)
    sides = _matrices(b[:, None] if b.ndim == 1 else b, square=False)
    count = np.broadcast_shapes(a.shape[:-2], sides.shape[:-2])
    a, sides = (broadcast_to(x, (*count, *x.shape[-2:])) for x in (a, sides))
    dtype = inexact(inexact(a.dtype), inexact(b.dtype))
    (x,) = _checked(a, problem, *_core.solve(_batch(a, dtype), _batch(sides, dtype), by_cholesky))
    return x[..., 0] if b.ndim == 1 else x


def solve(a: ArrayLike, b: ArrayLike) -> Array:
    """The x for which a @ x is b."""
    return _solution(_matrices(a), b, False, "Singular matrix")


def least_squares(a: ArrayLike, b: ArrayLike) -> Array:
    """The x that brings a @ x nearest to b. The columns of `a` must be independent."""
    return _solution(_matrices(a, square=False), b, False, "The columns are not independent")


def cholesky_solve(a: ArrayLike, b: ArrayLike) -> Array:
    """As `solve`, but faster, for a positive definite `a` that is given by its lower triangle."""
    return _solution(_matrices(a), b, True, "Matrix is not positive definite")


def inv(a: ArrayLike) -> Array:
    """The inverse."""
    a = _matrices(a)
    if a.shape[-1] > _MOST_ORDER:
        return solve(a, eye(a.shape[-1], dtype=inexact(a.dtype)))
    return _checked(a, "Singular matrix", *_core.inverse(_batch(a)))[0]


def _decomposed(a: Array, decompose: Callable[[_core.Term], tuple[_core.View, ...]]) -> list[Array]:
    if min(a.shape[-2:]) > _MOST_ORDER:
        raise ValueError(f"the order is over {_MOST_ORDER}; for large matrices use numpy.linalg")
    return _checked(a, "The matrix is not finite", *decompose(_batch(a)))


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


def eigh(a: ArrayLike) -> EighResult:
    """The rising eigenvalues of a Hermitian matrix of order up to 64, and its eigenvectors."""
    return EighResult(*_decomposed(_matrices(a), _core.eigenvectors))


def eigvalsh(a: ArrayLike) -> Array:
    """The rising eigenvalues of a Hermitian matrix of order up to 64."""
    return _decomposed(_matrices(a), _core.eigenvalues)[0]


def svdvals(x: ArrayLike) -> Array:
    """The falling singular values of a matrix whose shorter side is at most 64."""
    return _decomposed(_matrices(x, square=False), _core.singular_values)[0]


def covariance(x: ArrayLike) -> Array:
    """x @ x.mT.conj() / n, for channels x n snapshots. No mean is removed."""
    x = _matrices(x, square=False)
    result = Array(_core.covariance(_batch(x)))
    return result if x.ndim == 3 else result[0]
