"""Windows and filter coefficients. They are small, so they come as NumPy arrays of float64."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array import Array
from ._exchange import asarray

Band: TypeAlias = Literal[
    "lowpass", "highpass", "bandpass", "bandstop", "low", "high", "band", "stop"
]
Cutoff: TypeAlias = float | Sequence[float]
Window: TypeAlias = str | tuple[Any, ...]
Floats: TypeAlias = NDArray[np.float64]

_WINDOWS: dict[str, Callable[..., _core.View]] = {
    "blackman": _core.blackman,
    "boxcar": lambda n: asarray(np.ones(n))._view,
    # The standard adds 1 to the ratio of the main lobe to the sidelobes.
    "chebwin": lambda n, at: _core.cheby(n, 20 * math.log10(10 ** (abs(at) / 20) - 1)),
    "hamming": _core.hamming,
    "hann": _core.hann,
    "kaiser": _core.kaiser,
    "taylor": lambda n, nbar=4, sll=30: _core.taylor(n, nbar, sll),
}

# Whether each passes 0 Hz, and its number of cutoffs.
_BANDS = {"low": (True, 1), "high": (False, 1), "band": (False, 2), "stop": (True, 2)}
_BANDS |= dict(
    zip(("lowpass", "highpass", "bandpass", "bandstop"), list(_BANDS.values()), strict=True)
)


def get_window(window: Window, Nx: int, fftbins: bool = True) -> Floats:
    """A window by its name, or by a tuple such as `("kaiser", 8)`. It is periodic unless told."""
    name, *parameters = (window,) if isinstance(window, str) else window
    if name not in _WINDOWS:
        raise ValueError(f"the window is {name!r}, but must be one of {', '.join(_WINDOWS)}")
    if (Nx := operator.index(Nx)) <= 1:
        return np.ones(Nx)
    weights: Floats = np.asarray(Array(_WINDOWS[name](Nx + fftbins, *parameters)))
    # A long Chebyshev window is greatest at its ends, which SciPy scales to 1.
    return weights[:Nx] / float(weights.max() if name == "chebwin" else 1)


def _edges(cutoff: Cutoff, band: str) -> tuple[list[float], bool]:
    edges = np.atleast_1d(cutoff).tolist()
    if band not in _BANDS or len(edges) != _BANDS[band][1]:
        raise ValueError(f"there is no filter {band!r} with {len(edges)} cutoffs")
    return edges, _BANDS[band][0]


def firwin(
    numtaps: int,
    cutoff: Cutoff,
    *,
    window: Window = "hamming",
    pass_zero: bool | Band = True,
    fs: float = 2,
) -> Floats:
    """The taps of a windowed sinc, with one or two cutoffs."""
    edges, passes_zero = (
        _edges(cutoff, pass_zero)
        if isinstance(pass_zero, str)
        else (np.atleast_1d(cutoff).tolist(), pass_zero)
    )
    weights = asarray(get_window(window, numtaps, fftbins=False))
    return np.asarray(Array(_core.design_fir(weights._view, edges, passes_zero, fs)))


def _sections(
    kind: _core.Prototype,
    order: int,
    loss_db: float,
    cutoff: Cutoff,
    band: Band,
    output: str,
    fs: float,
) -> Floats:
    if output != "sos":
        raise ValueError("clvsip designs only second-order sections; pass output='sos'")
    return np.asarray(Array(_core.design_iir(kind, order, loss_db, *_edges(cutoff, band), fs)))


def butter(
    N: int, Wn: Cutoff, btype: Band = "low", *, output: Literal["sos"], fs: float = 2
) -> Floats:
    """A Butterworth filter."""
    return _sections(_core.Prototype.butterworth, N, 0, Wn, btype, output, fs)


def cheby1(
    N: int, rp: float, Wn: Cutoff, btype: Band = "low", *, output: Literal["sos"], fs: float = 2
) -> Floats:
    """A Chebyshev filter with a ripple of `rp` dB in its pass band."""
    return _sections(_core.Prototype.chebyshev1, N, rp, Wn, btype, output, fs)


def cheby2(
    N: int, rs: float, Wn: Cutoff, btype: Band = "low", *, output: Literal["sos"], fs: float = 2
) -> Floats:
    """A Chebyshev filter whose stop band is `rs` dB down."""
    return _sections(_core.Prototype.chebyshev2, N, rs, Wn, btype, output, fs)
