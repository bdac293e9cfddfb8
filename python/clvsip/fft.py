"""Fourier transforms, with the names and meanings of `numpy.fft`. Single precision stays single."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._array import Array, ArrayLike, shape_from
from ._dtypes import Axes, inexact, real_part, type_of
from ._exchange import asarray
from ._shapes import axes_of, roll

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "irfft",
    "irfft2",
    "irfftn",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Lengths: TypeAlias = Sequence[int] | None


def _scale(n: int, norm: Norm, forward: bool) -> float:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"norm is {norm!r}, but must be 'backward', 'ortho' or 'forward'")
    if norm == "ortho":
        return 1 / math.sqrt(n)
    return 1 / n if forward == (norm == "forward") else 1


def _transform(
    a: ArrayLike, n: int | None, axis: int, norm: Norm, forward: bool, real: bool
) -> Array:
    a = asarray(a)
    axis = normalize_axis_index(axis, a.ndim)
    has_half = real and not forward
    size = a.shape[axis]
    n = operator.index(n) if n is not None else 2 * (size - 1) if has_half else size
    if n < 1:
        raise ValueError(f"Invalid number of FFT data points ({n}) specified.")
    if real and forward and a.dtype.kind == "c":
        raise TypeError("a real transform takes real values")
    if size > (taken := n // 2 + 1 if has_half else n):
        a = a[(*[slice(None)] * axis, slice(taken))]

    complex_dtype = np.result_type(inexact(a.dtype), np.complex64)
    dtypes = (real_part(complex_dtype) if real else complex_dtype, complex_dtype)
    source, target = dtypes if forward else dtypes[::-1]
    scale = _scale(n, norm, forward)
    return Array(_core.transform(a._term(source), type_of(target), axis, n, forward, scale))


def fft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None) -> Array:
    """The transform along an axis, which is cropped or padded with zeros to `n`."""
    return _transform(a, n, axis, norm, forward=True, real=False)


def ifft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None) -> Array:
    """The inverse of `fft`."""
    return _transform(a, n, axis, norm, forward=False, real=False)


def rfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None) -> Array:
    """Bins 0 to n // 2 of the transform of real values."""
    return _transform(a, n, axis, norm, forward=True, real=True)


def irfft(a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None) -> Array:
    """The `n` real values that have these bins."""
    return _transform(a, n, axis, norm, forward=False, real=True)


def _transform_all(
    a: ArrayLike, s: Lengths, axes: Lengths, norm: Norm, forward: bool, real: bool
) -> Array:
    a = asarray(a)
    s = None if s is None else shape_from(s)
    axes = range(-len(s or a.shape), 0) if axes is None else axes
    if s is not None and len(s) != len(axes):
        raise ValueError("Shape and axes have different lengths.")
    lengths = [None if n == -1 else n for n in s or [-1] * len(axes)]
    steps = [
        (n, axis, real and k == len(axes))
        for k, (n, axis) in enumerate(zip(lengths, axes, strict=True), 1)
    ]
    # The real step is the one next to the real values.
    for n, axis, is_real in steps if real and not forward else reversed(steps):
        a = _transform(a, n, axis, norm, forward, is_real)
    return a


def fftn(a: ArrayLike, s: Lengths = None, axes: Lengths = None, norm: Norm = None) -> Array:
    """`fft` along those axes, by default all."""
    return _transform_all(a, s, axes, norm, forward=True, real=False)


def ifftn(a: ArrayLike, s: Lengths = None, axes: Lengths = None, norm: Norm = None) -> Array:
    """The inverse of `fftn`."""
    return _transform_all(a, s, axes, norm, forward=False, real=False)


def rfftn(a: ArrayLike, s: Lengths = None, axes: Lengths = None, norm: Norm = None) -> Array:
    """`rfft` along the last of the axes, and `fft` along the others."""
    return _transform_all(a, s, axes, norm, forward=True, real=True)


def irfftn(a: ArrayLike, s: Lengths = None, axes: Lengths = None, norm: Norm = None) -> Array:
    """The inverse of `rfftn`."""
    return _transform_all(a, s, axes, norm, forward=False, real=True)


def fft2(a: ArrayLike, s: Lengths = None, axes: Lengths = (-2, -1), norm: Norm = None) -> Array:
    """`fftn` along the last two axes."""
    return fftn(a, s, axes, norm)


def ifft2(a: ArrayLike, s: Lengths = None, axes: Lengths = (-2, -1), norm: Norm = None) -> Array:
    """The inverse of `fft2`."""
    return ifftn(a, s, axes, norm)


def rfft2(a: ArrayLike, s: Lengths = None, axes: Lengths = (-2, -1), norm: Norm = None) -> Array:
    """`rfftn` along the last two axes."""
    return rfftn(a, s, axes, norm)


def irfft2(a: ArrayLike, s: Lengths = None, axes: Lengths = (-2, -1), norm: Norm = None) -> Array:
    """The inverse of `rfft2`."""
    return irfftn(a, s, axes, norm)


def _shifted(x: ArrayLike, axes: Axes, sign: int) -> Array:
    x = asarray(x)
    chosen = axes_of(axes, x.ndim)
    return roll(x, [sign * (x.shape[d] // 2) for d in chosen], chosen)


def fftshift(x: ArrayLike, axes: Axes = None) -> Array:
    """Move zero frequency to the middle of those axes, by default all."""
    return _shifted(x, axes, 1)


def ifftshift(x: ArrayLike, axes: Axes = None) -> Array:
    """The inverse of `fftshift`."""
    return _shifted(x, axes, -1)


def fftfreq(n: int, d: float = 1.0) -> Array:
    """The frequencies of the bins of `fft`, for samples that are `d` apart."""
    return asarray(np.fft.fftfreq(n, d))


def rfftfreq(n: int, d: float = 1.0) -> Array:
    """The frequencies of the bins of `rfft`, for samples that are `d` apart."""
    return asarray(np.fft.rfftfreq(n, d))
