"""The array type. Its methods are the functions of the other modules."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike as NumpyLike
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._dtypes import DTYPES, Axes, DType, Shape, ShapeLike, real_part, type_of

_Operator: TypeAlias = Callable[["Array", Any], "Array"]


def _operators(name: str) -> tuple[_Operator, _Operator, _Operator]:
    """Those of `a + b`, `b + a` and `a += b`, for the function of that name."""

    def apply(a: Any, b: Any, out: Array | None = None) -> Any:
        if not (isinstance(a, _OPERANDS) and isinstance(b, _OPERANDS)):
            return NotImplemented
        return _elementwise.UFUNCS[name](a, b, out=out)

    def in_place(a: Array, b: Any) -> Any:
        return apply(a, b, None if a._is_scalar and not a.shape else a)

    return (lambda a, b: apply(a, b), lambda a, b: apply(b, a), in_place)


class Array:
    """An array of up to three dimensions, with NumPy's meanings. Make one with `asarray`.

    Statements wait until their values are needed, so that they can run together as one kernel.
    `numpy.asarray(x)` waits, and gives the values.
    """

    __slots__ = ("_is_borrowed", "_is_scalar", "_is_writable", "_view", "dtype")

    def __init__(
        self,
        view: _core.View,
        is_writable: bool = True,
        is_borrowed: bool = False,
        is_scalar: bool = True,
    ) -> None:
        self._view = view
        self._is_writable = is_writable
        # Whether the memory is NumPy's, so that another Array may overlap it unseen.
        self._is_borrowed = is_borrowed
        # Whether, with no dimensions, it stands for NumPy's scalar, which `+=` does not change.
        self._is_scalar = is_scalar
        self.dtype: DType = DTYPES[view.type]

    def _term(self, dtype: DTypeLike | None = None) -> _core.Term:
        term = _core.Term(self._view)
        return term if dtype is None else term.cast(type_of(dtype))

    def _assign(self, term: _core.Term, *inputs: object) -> None:
        if not self._is_writable:
            raise ValueError("assignment destination is read-only")
        others = (x for x in inputs if isinstance(x, Array) and x is not self)
        if any(self._is_borrowed or x._is_borrowed for x in others):
            term = _core.Term(term.evaluate())
        term.assign_to(self._view)

    def _relaid(self, shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> Array:
        """Other elements of the same memory. The offset is from this array's first element."""
        own = self._view
        view = own.relaid(own.type, own.offset + offset, shape, strides)
        return Array(view, self._is_writable, self._is_borrowed, is_scalar=False)

    def _part(self, number: int) -> Array:
        own = self._view
        strides = [2 * stride for stride in own.strides]
        part = type_of(real_part(self.dtype))
        view = own.relaid(part, 2 * own.offset + number, own.shape, strides)
        return Array(view, self._is_writable, self._is_borrowed, self._is_scalar)

    @property
    def shape(self) -> Shape:
        return self._view.shape

    @property
    def ndim(self) -> int:
        return len(self._view.shape)

    @property
    def size(self) -> int:
        return math.prod(self._view.shape)

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        return self.size * self.itemsize

    @property
    def T(self) -> Array:
        """A view with the axes reversed."""
        return _shapes.transpose(self)

    @property
    def mT(self) -> Array:
        """A view with the last two axes exchanged."""
        return _shapes.swapaxes(self, -1, -2)

    @property
    def real(self) -> Array:
        """A view of the real parts."""
        return self._part(0) if self.dtype.kind == "c" else self

    @real.setter
    def real(self, value: ArrayLike) -> None:
        self.real[...] = value

    @property
    def imag(self) -> Array:
        """A view of the imaginary parts, or read-only zeros."""
        if self.dtype.kind == "c":
            return self._part(1)
        return _shapes.broadcast_to(_creation.zeros((), self.dtype), self.shape)

    @imag.setter
    def imag(self, value: ArrayLike) -> None:
        self.imag[...] = value

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of unsized object")
        return self.shape[0]

    def __iter__(self) -> Iterator[Array]:
        return (self[n] for n in range(len(self)))

    def __getitem__(self, key: Any) -> Array:
        return _indexing.get(self, key)

    def __setitem__(self, key: Any, value: ArrayLike) -> None:
        _indexing.put(self, key, value)

    def __contains__(self, value: Any) -> bool:
        return bool((self == value).any())

    # Each of these waits for the values.

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return _exchange.to_numpy(self, dtype, copy)

    def __dlpack__(self, **options: Any) -> Any:
        return _dlpack.export(self, **options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.device_of(self)

    def item(self) -> Any:
        """The one element, as a Python number."""
        return self.__array__().item()

    def tolist(self) -> Any:
        return self.__array__().tolist()

    def __bool__(self) -> bool:
        return bool(self.__array__())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError("only an integer array of no dimensions can be an index")
        return int(self)

    def __round__(self, digits: int | None = None) -> Any:
        return round(self.item(), digits)

    def __repr__(self) -> str:
        return "A" + repr(self.__array__())[1:]

    def __str__(self) -> str:
        return str(self.__array__())

    def __format__(self, spec: str) -> str:
        return format(self.__array__(), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return _exchange.asarray, (self.__array__(),)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _elementwise.dispatch(ufunc, method, inputs, options)

    __add__, __radd__, __iadd__ = _operators("add")
    __sub__, __rsub__, __isub__ = _operators("subtract")
    __mul__, __rmul__, __imul__ = _operators("multiply")
    __truediv__, __rtruediv__, __itruediv__ = _operators("divide")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _operators("floor_divide")
    __mod__, __rmod__, __imod__ = _operators("remainder")
    __pow__, __rpow__, __ipow__ = _operators("power")
    __and__, __rand__, __iand__ = _operators("bitwise_and")
    __or__, __ror__, __ior__ = _operators("bitwise_or")
    __xor__, __rxor__, __ixor__ = _operators("bitwise_xor")
    __lshift__, __rlshift__, __ilshift__ = _operators("left_shift")
    __rshift__, __rrshift__, __irshift__ = _operators("right_shift")
    __lt__, __gt__, _ = _operators("less")
    __le__, __ge__, _ = _operators("less_equal")
    __eq__ = _operators("equal")[0]  # type: ignore[assignment]
    __ne__ = _operators("not_equal")[0]  # type: ignore[assignment]
    __hash__ = None  # type: ignore[assignment]
    del _

    def __divmod__(self, other: ArrayLike) -> tuple[Array, Array]:
        return self // other, self % other

    def __matmul__(self, other: ArrayLike) -> Array:
        return linalg.matmul(self, other)

    def __rmatmul__(self, other: ArrayLike) -> Array:
        return linalg.matmul(other, self)

    def __imatmul__(self, other: ArrayLike) -> Array:
        product = self @ other
        if product.shape != self.shape:
            raise ValueError(f"a product of shape {product.shape} cannot replace {self.shape}")
        np.empty(0, product.dtype).astype(self.dtype, casting="same_kind")
        self[...] = product
        return self

    def __neg__(self) -> Array:
        return _elementwise.negative(self)

    def __pos__(self) -> Array:
        return _elementwise.positive(self)

    def __abs__(self) -> Array:
        return _elementwise.absolute(self)

    def __invert__(self) -> Array:
        return _elementwise.invert(self)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """The values in another dtype, converted as in C."""
        if not copy and self.dtype == dtype:
            return self
        if self.dtype.kind == "c":
            np.empty(0, self.dtype).astype(dtype)  # for NumPy's warning about imaginary parts
        return Array(self._term(dtype).evaluate())

    def view(self, dtype: DTypeLike) -> Array:
        """The same bytes in another dtype, as when pairs of float32 are complex64."""
        own, size = self._view, np.dtype(dtype).itemsize
        shape = list(own.shape)
        offset, *steps = (n * self.itemsize for n in (own.offset, *own.strides))
        if size != self.itemsize:
            if not shape or own.strides[-1] != 1 or shape[-1] * self.itemsize % size:
                raise ValueError("the last axis must be contiguous, and hold whole values")
            shape[-1], steps[-1] = shape[-1] * self.itemsize // size, size
        if any(
            step % size for n, step in zip((0, *shape), (offset, *steps), strict=True) if n != 1
        ):
            raise ValueError(f"the values are not aligned for {np.dtype(dtype)}; copy them first")
        if np.dtype(dtype).kind == "b" or not np.dtype(dtype).isnative:
            raise TypeError(f"clvsip has no view as {np.dtype(dtype)}; use astype")
        view = own.relaid(type_of(dtype), offset // size, shape, [step // size for step in steps])
        return Array(view, self._is_writable, self._is_borrowed, self._is_scalar)

    def copy(self) -> Array:
        return self.astype(self.dtype)

    def fill(self, value: complex) -> None:
        self[...] = value

    def conj(self) -> Array:
        return _elementwise.conjugate(self)

    conjugate = conj

    def round(self, decimals: int = 0, out: Array | None = None) -> Array:
        return _into(out, _elementwise.round(self, decimals))

    def clip(self, min: Any = None, max: Any = None, out: Array | None = None) -> Array:
        return _into(out, _elementwise.clip(self, min, max))

    def reshape(self, *shape: Any, order: str = "C") -> Array:
        if order != "C":
            raise ValueError("clvsip reshapes only in C order")
        sizes: ShapeLike = shape[0] if len(shape) == 1 else shape
        return _shapes.reshape(self, sizes)

    def ravel(self) -> Array:
        return _shapes.ravel(self)

    def flatten(self) -> Array:
        return _shapes.ravel(self.copy())

    def transpose(self, *axes: Any) -> Array:
        order = axes[0] if len(axes) == 1 and not isinstance(axes[0], int) else axes or None
        return _shapes.transpose(self, order)

    def swapaxes(self, axis1: int, axis2: int) -> Array:
        return _shapes.swapaxes(self, axis1, axis2)

    def squeeze(self, axis: Axes = None) -> Array:
        return _shapes.squeeze(self, axis)

    def argsort(self, axis: int | None = -1, **how: Any) -> Array:
        """It is always stable, so NumPy's choices of method change nothing."""
        return _reductions.argsort(self, axis)

    def nonzero(self) -> tuple[Array, ...]:
        return _indexing.nonzero(self)

    def dot(self, other: ArrayLike) -> Array:
        return linalg.dot(self, other)

    # NumPy's functions of these names call them, with `out`.

    def sum(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        keepdims: bool = False,
    ) -> Array:
        return _into(out, _reductions.sum(self, axis, dtype, keepdims=keepdims))

    def mean(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        keepdims: bool = False,
    ) -> Array:
        return _into(out, _reductions.mean(self, axis, dtype, keepdims=keepdims))

    def var(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        return _into(out, _reductions.var(self, axis, dtype, ddof=ddof, keepdims=keepdims))

    def std(
        self,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        ddof: float = 0,
        keepdims: bool = False,
    ) -> Array:
        return _into(out, _reductions.std(self, axis, dtype, ddof=ddof, keepdims=keepdims))

    def max(self, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
        return _into(out, _reductions.max(self, axis, keepdims=keepdims))

    def min(self, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
        return _into(out, _reductions.min(self, axis, keepdims=keepdims))

    def any(self, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
        return _into(out, _reductions.any(self, axis, keepdims=keepdims))

    def all(self, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Array:
        return _into(out, _reductions.all(self, axis, keepdims=keepdims))

    def argmax(
        self, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
    ) -> Array:
        return _into(out, _reductions.argmax(self, axis, keepdims=keepdims))

    def argmin(
        self, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
    ) -> Array:
        return _into(out, _reductions.argmin(self, axis, keepdims=keepdims))

    def cumsum(
        self, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        return _into(out, _reductions.cumsum(self, axis, dtype))


def _into(out: Array | None, result: Array) -> Array:
    if out is None:
        return result
    out[...] = result
    return out


def shape_from(shape: ShapeLike | SupportsIndex) -> Shape:
    if isinstance(shape, Sequence) or np.ndim(shape) != 0:  # type: ignore[arg-type]
        return tuple(operator.index(size) for size in shape)  # type: ignore[union-attr]
    return (operator.index(shape),)


ArrayLike: TypeAlias = Array | NumpyLike
_OPERANDS = (Array, int, float, complex, np.generic, np.ndarray, list, tuple)

# They need the class, and its methods need them.
from . import (  # noqa: E402
    _creation,
    _dlpack,
    _elementwise,
    _exchange,
    _indexing,
    _reductions,
    _shapes,
    linalg,
)
