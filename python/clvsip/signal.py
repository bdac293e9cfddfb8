"""Filters and their design, with the names and meanings of `scipy.signal`.

Single precision stays single, whatever the coefficients are. The classes work on streams: each
keeps its state from call to call.
"""

from __future__ import annotations

import math
import operator
import threading
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.lib.array_utils import normalize_axis_index
from numpy.typing import DTypeLike

from . import _core
from ._array import Array, ArrayLike
from ._creation import zeros
from ._design import butter, cheby1, cheby2, firwin, get_window
from ._dtypes import DType, inexact, type_of
from ._elementwise import rint
from ._exchange import asarray
from ._shapes import concatenate, flip, moveaxis, reshape
from .linalg import norm

__all__ = [
    "Fir",
    "Iir",
    "Istft",
    "Stft",
    "Welch",
    "butter",
    "cheby1",
    "cheby2",
    "convolve",
    "correlate",
    "fftconvolve",
    "firwin",
    "get_window",
    "hilbert",
    "lfilter",
    "resample_poly",
    "sosfilt",
    "upfirdn",
]

Mode: TypeAlias = Literal["full", "same", "valid"]


def _filtered_dtype(x: Array, coefficients: Array) -> DType:
    return np.result_type(inexact(x.dtype), 1j if coefficients.dtype.kind == "c" else 1.0)


class _Filter:
    """Makes its filter at the first call, which decides the dtype and the channels."""

    def __init__(self, coefficients: Array, axis: int) -> None:
        self._coefficients = coefficients
        self._axis = axis
        self._lock = threading.Lock()
        self._filter: Callable[[_core.Term], _core.View] | None = None
        self._form: tuple[DType, tuple[int, ...]] | None = None

    def _make(self, dtype: DType, channels: int) -> Callable[[_core.Term], _core.View]:
        raise NotImplementedError

    def __call__(self, x: ArrayLike) -> Array:
        """Take the next samples, along the filter's axis."""
        x = moveaxis(x, self._axis, -1)
        *others, samples = x.shape
        form = (_filtered_dtype(x, self._coefficients), tuple(others))
        lines = reshape(x, (math.prod(others), samples))
        with self._lock:
            if self._filter is None:
                self._filter, self._form = self._make(form[0], len(lines)), form
            if form != self._form:
                raise ValueError(f"the dtype and channels are {form}, but were {self._form}")
            y = Array(self._filter(lines._term()))
        return moveaxis(reshape(y, (*others, y.shape[1])), -1, self._axis)

    def reset(self) -> None:
        """Start a new stream."""
        with self._lock:
            self._filter = None


class Fir(_Filter):
    """A FIR filter that changes the rate by `up / down`. A call may have any number of samples."""

    def __init__(self, taps: ArrayLike, up: int = 1, down: int = 1, axis: int = -1) -> None:
        super().__init__(asarray(taps, copy=True), axis)
        if self._coefficients.ndim != 1 or min(up, down, self._coefficients.size) < 1:
            raise ValueError("a FIR filter needs a vector of taps, and up and down of at least 1")
        self._rates = (up, down)

    def _make(self, dtype: DType, channels: int) -> _core.Fir:
        return _core.Fir(self._coefficients._term(dtype), channels, *self._rates)


class Iir(_Filter):
    """A cascade of second-order sections. A call may have up to `size` samples."""

    def __init__(self, sos: ArrayLike, size: int, axis: int = -1) -> None:
        super().__init__(asarray(np.atleast_2d(np.asarray(sos)), copy=True), axis)
        self._size = size

    def _make(self, dtype: DType, channels: int) -> _core.Iir:
        sections = self._coefficients.astype(np.result_type(dtype, np.float64))
        return _core.Iir(sections._view, type_of(dtype), (channels, self._size))


def sosfilt(sos: ArrayLike, x: ArrayLike, axis: int = -1) -> Array:
    """Filter along an axis with second-order sections, starting from rest."""
    x = asarray(x)
    return Iir(sos, x.shape[normalize_axis_index(axis, x.ndim)], axis)(x)


def lfilter(b: ArrayLike, a: ArrayLike, x: ArrayLike, axis: int = -1) -> Array:
    """Filter along an axis, starting from rest. For more than two poles, use `sosfilt`."""
    above, below = (np.atleast_1d(np.asarray(each)) for each in (b, a))
    if not 1 <= len(below) <= 3 or below[0] == 0:
        raise ValueError("a must have 1 to 3 values, and not start with 0; for more use sosfilt")
    if len(below) == 1:
        return Fir(above / below[0], axis=axis)(x)
    if len(above) > 3:
        x, above = Fir(above, axis=axis)(x), np.ones(1)
    return sosfilt(np.concatenate([np.pad(c, (0, 3 - len(c))) for c in (above, below)]), x, axis)


def _padded(x: Array, length: int) -> Array:
    """With zeros after the samples, to at least that length along the last axis."""
    return concatenate([x, zeros((*x.shape[:-1], max(length - x.shape[-1], 0)), x.dtype)], -1)


def _resampled(h: Array, x: Array, up: int, down: int, first: int, count: int) -> Array:
    """Those outputs along the last axis."""
    needed = (first + count) * down // up + 1
    return Fir(h, up, down)(_padded(x, needed))[..., first : first + count]


def upfirdn(h: ArrayLike, x: ArrayLike, up: int = 1, down: int = 1, axis: int = -1) -> Array:
    """Put zeros between the samples, filter them, and keep each `down`th output."""
    h, x = asarray(h), moveaxis(x, axis, -1)
    up, down = operator.index(up), operator.index(down)
    if min(up, down) < 1:
        raise ValueError("up and down must be at least 1")
    count = ((x.shape[-1] - 1) * up + h.size - 1) // down + 1
    return moveaxis(_resampled(h, x, up, down, 0, count), -1, axis)


def resample_poly(x: ArrayLike, up: int, down: int, axis: int = 0) -> Array:
    """Change the sample rate by `up / down`, with SciPy's default filter."""
    x = moveaxis(x, axis, -1)
    if min(up, down) < 1:
        raise ValueError("up and down must be at least 1")
    taps, up, down, delay = _core.design_resampler(up, down)
    count = -(-x.shape[-1] * up // down)
    return moveaxis(_resampled(Array(taps), x, up, down, delay, count), -1, axis)


def convolve(in1: ArrayLike, in2: ArrayLike, mode: Mode = "full") -> Array:
    """The convolution of two vectors or two matrices. Long kernels go by FFT."""
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"mode is {mode!r}, but must be 'full', 'same' or 'valid'")
    a, b = asarray(in1), asarray(in2)
    dtype = np.result_type(a.dtype, b.dtype)
    # Below this, rounding in float64 stays far under one half.
    if dtype.kind in "iu" and norm(a) * norm(b) > 2.0**46:
        raise ValueError("the integers are too large for an exact result; convert them to float64")
    values, kernel = (a, b) if a.size >= b.size else (b, a)
    y = Array(_core.convolve(values._term(inexact(dtype)), kernel._term(), mode != "valid"))
    if mode == "same":
        y = y[
            tuple(
                slice((m - 1) // 2, (m - 1) // 2 + n) for n, m in zip(a.shape, b.shape, strict=True)
            )
        ]
    return y if dtype.kind in "fc" else rint(y).astype(np.int64).astype(dtype, copy=False)


def fftconvolve(in1: ArrayLike, in2: ArrayLike, mode: Mode = "full") -> Array:
    """As `convolve`, but integers give floats."""
    a = asarray(in1)
    return convolve(a.astype(inexact(a.dtype), copy=False), in2, mode)


def correlate(in1: ArrayLike, in2: ArrayLike, mode: Mode = "full") -> Array:
    """The correlation of two vectors or two matrices, with the second conjugated."""
    reference = flip(in2)
    return convolve(in1, reference.conj() if reference.dtype.kind == "c" else reference, mode)


def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> Array:
    """The analytic signal of real values, which are cropped or padded with zeros to `N`."""
    x = asarray(x)
    if x.dtype.kind == "c":
        raise ValueError("x must be real.")
    axis = normalize_axis_index(axis, x.ndim)
    if N is not None:
        if N < 1:
            raise ValueError("N must be positive.")
        x = moveaxis(_padded(moveaxis(x, axis, -1), operator.index(N))[..., :N], -1, axis)
    return Array(_core.analytic_signal(x._term(inexact(x.dtype)), axis))


class _Segmented:
    """A segment starts every `hop` samples, and is padded with zeros to `fft_size`."""

    _kind: Any

    def __init__(
        self,
        window: ArrayLike,
        hop: int,
        fft_size: int | None = None,
        dtype: DTypeLike = np.complex64,
    ) -> None:
        self._dtype = np.dtype(dtype)
        weights = asarray(window, np.float64)._view
        self._transform = self._kind(type_of(dtype), weights, hop, fft_size or 0)
        self._lock = threading.Lock()

    def _samples(self, x: ArrayLike) -> _core.Term:
        x = asarray(x)
        if x.dtype.kind == "c" and self._dtype.kind != "c":
            raise TypeError(f"the samples are complex, but this object is for {self._dtype}")
        return x._term()

    def reset(self) -> None:
        """Start a new stream."""
        with self._lock:
            self._transform.reset()


class Stft(_Segmented):
    """The unscaled FFT of each windowed segment of a stream. Real samples give half of the bins."""

    _kind = _core.Stft

    def __call__(self, x: ArrayLike) -> Array:
        """Take the next samples, and give a row for each segment that they complete."""
        with self._lock:
            return Array(self._transform(self._samples(x)))


class Istft(_Segmented):
    """Undoes an `Stft` that was made with the same arguments, by weighted overlap-add."""

    _kind = _core.Istft

    def __call__(self, spectra: ArrayLike) -> Array:
        """Take a row for each segment, and give a hop of samples for each."""
        with self._lock:
            return Array(self._transform(asarray(spectra)._term()))

    def finish(self) -> Array:
        """Give the rest of the last segment, and start a new stream."""
        with self._lock:
            return Array(self._transform.finish())


class Welch(_Segmented):
    """The mean spectrum of all the segments of a stream so far. No trend is taken out."""

    _kind = _core.Welch

    def __call__(self, x: ArrayLike) -> None:
        """Take the next samples."""
        with self._lock:
            self._transform(self._samples(x))

    @property
    def segments(self) -> int:
        return int(self._transform.segments)

    def power(self) -> Array:
        """The mean squared magnitude of each bin."""
        with self._lock:
            return Array(self._transform.mean(None))

    def density(self, fs: float = 1.0) -> Array:
        """The power per Hz, as from SciPy's `welch` with `detrend=False`."""
        with self._lock:
            return Array(self._transform.mean(fs))
