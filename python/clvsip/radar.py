"""From a radar's samples to detections, angles and SAR images, in single precision.

A frame is channels x pulses x samples. In a map of power, column c is range bin c, and row r is
Doppler bin r - rows // 2. The names and options are those of the C++ manual.
"""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._array import Array, ArrayLike, shape_from
from ._creation import zeros, zeros_like
from ._dtypes import ShapeLike, inexact
from ._exchange import asarray

__all__ = [
    "DETECTION",
    "Backprojection",
    "Cfar",
    "Detections",
    "DopplerFilter",
    "PulseCompression",
    "RangeDoppler",
    "bartlett",
    "capon",
    "chirp",
    "cluster",
    "cross_ambiguity",
    "fft_axis",
    "music",
    "snapshots",
    "steering_vectors",
]

Window: TypeAlias = Literal["hann", "none"]
Point: TypeAlias = Sequence[float]

DETECTION = np.dtype(
    [
        ("range_bin", np.int64),
        ("doppler_bin", np.int64),
        ("power_db", float),
        ("snr_db", float),
        ("channel", np.int64),
    ]
)


def _complex(x: ArrayLike) -> _core.View:
    return asarray(x, np.complex64)._view


def _real(x: ArrayLike, dtype: type = np.float32) -> _core.View:
    if np.iscomplexobj(x):
        raise TypeError("real values are needed here; for power, take abs(x) ** 2")
    return asarray(x, dtype)._view


def _chosen(choices: Any, name: str, what: str) -> Any:
    if name not in choices.__members__:
        raise ValueError(f"{what} is {name!r}, but must be one of {', '.join(choices.__members__)}")
    return choices[name]


def chirp(length: int, sample_rate: float, start: float, rate: float) -> Array:
    """A linear FM pulse, from `start` Hz on at `rate` Hz/s."""
    return Array(_core.chirp(length, sample_rate, start, rate))


def fft_axis(window: ArrayLike, bins: int | None = None) -> _core.MapAxis:
    """For `Cfar`: an axis that is an FFT behind that window, padded to `bins`."""
    return _core.fft_axis(_real(window, np.float64), bins or 0)


class PulseCompression:
    """Correlates each pulse of frames of that shape with the replica."""

    def __init__(self, shape: ShapeLike, replica: ArrayLike, circular: bool = False) -> None:
        self._step = _core.PulseCompression(shape_from(shape), _complex(replica), circular)
        self.axis = self._step.axis

    def __call__(self, frame: ArrayLike) -> Array:
        return Array(self._step(_complex(frame)))


class DopplerFilter:
    """A window and an FFT over the pulses, padded to `bins`, with zero Doppler in the middle."""

    def __init__(self, shape: ShapeLike, window: ArrayLike, bins: int | None = None) -> None:
        self._step = _core.DopplerFilter(shape_from(shape), _complex(window), bins or 0)
        self.axis = self._step.axis

    def __call__(self, frame: ArrayLike) -> Array:
        return Array(self._step(_complex(frame)))


def cross_ambiguity(
    surveillance: ArrayLike, reference: ArrayLike, doppler_bins: int, delays: int
) -> Array:
    """A passive radar's complex map, as Doppler bins x delays."""
    return Array(
        _core.cross_ambiguity(_complex(surveillance), _complex(reference), doppler_bins, delays)
    )


class Detections:
    """Detections as arrays that stay on the device. Unused entries have levels of -inf."""

    def __init__(self, found: _core.Detections) -> None:
        self._found = found
        self.found = Array(found.found, is_writable=False)[0, ...]
        fields = (Array(view, is_writable=False) for view in found.fields)
        self.range_bin, self.doppler_bin, self.power_db, self.snr_db, self.channel = fields

    def list(self) -> NDArray[np.void]:
        """Wait for the entries that are in use, as records of dtype DETECTION."""
        return np.array(self._found.rows(), DETECTION)


class CfarOptions(TypedDict, total=False):
    guard: int
    train: int
    threshold_db: float
    false_alarm_rate: float | None
    looks: int
    rule: Literal["cell_averaging", "greatest_of", "smallest_of", "ordered_statistic"]
    quantile: float
    doppler_guard: int | None
    doppler_train: int | None
    range_wraps: bool
    peaks_only: bool
    range_axis: _core.MapAxis | None
    doppler_axis: _core.MapAxis | None


def _cfar_options(given: CfarOptions) -> _core.CfarOptions:
    options = _core.CfarOptions()
    for name, value in given.items():
        if name not in CfarOptions.__annotations__:
            raise TypeError(f"CFAR has no option {name!r}")
        setattr(
            options, name, _chosen(_core.CfarRule, str(value), name) if name == "rule" else value
        )
    return options


class Cfar:
    """Finds the cells of maps of that shape which exceed their noise level by a threshold."""

    def __init__(self, shape: ShapeLike | _core.Cfar, **options: Unpack[CfarOptions]) -> None:
        self._detector = (
            shape
            if isinstance(shape, _core.Cfar)
            else _core.Cfar(shape_from(shape), _cfar_options(options))
        )
        self._lock = threading.Lock()
        self.threshold_db = self._detector.threshold_db

    def __call__(self, power: ArrayLike) -> NDArray[np.void]:
        """Wait for the detections, strongest first, as records of dtype DETECTION."""
        with self._lock:
            return np.array(self._detector.rows(_real(power)), DETECTION)

    def strongest(self, power: ArrayLike, capacity: int) -> Detections:
        """The strongest detections, with no wait. Sidelobes are not left out."""
        return Detections(self._detector.strongest(_real(power), capacity))

    def hits(self, power: ArrayLike) -> Array:
        """Whether each cell exceeds its threshold."""
        return Array(self._detector.hits(_real(power)))

    def noise(self, power: ArrayLike) -> Array:
        """Each cell's noise level."""
        return Array(self._detector.noise(_real(power)))


class RangeDoppler:
    """Turns frames of that shape into maps: by pulse compression with a replica, or as FMCW."""

    def __init__(
        self,
        shape: ShapeLike,
        replica: ArrayLike | None = None,
        *,
        remove_clutter: bool = True,
        range_window: Window | None = None,
        doppler_window: Window = "hann",
        real_samples: bool = False,
        range_gates: bool = False,
    ) -> None:
        self._plan = _core.RangeDoppler(
            shape_from(shape),
            None if replica is None else _complex(replica),
            remove_clutter,
            None if range_window is None else _chosen(_core.Window, range_window, "range_window"),
            _chosen(_core.Window, doppler_window, "doppler_window"),
            real_samples,
            range_gates,
        )
        self._lock = threading.Lock()
        self.gain = self._plan.gain

    def __call__(self, frame: ArrayLike) -> Array:
        """The map, with the power of the channels added up."""
        with self._lock:
            return Array(self._plan(_complex(frame), False)[0])

    def with_cube(self, frame: ArrayLike) -> tuple[Array, Array]:
        """The map, and each channel's complex values as channels x Doppler bins x range bins."""
        with self._lock:
            power, cube = self._plan(_complex(frame), True)
        assert cube is not None
        return Array(power), Array(cube)

    def detector(self, **options: Unpack[CfarOptions]) -> Cfar:
        """A detector that knows how these maps are made."""
        return Cfar(self._plan.detector(_cfar_options(options)))


def snapshots(
    cube: ArrayLike, found: Detections, reach: int | None = None, *, transmitters: int = 1
) -> Array:
    """Each detection's channels, and with a `reach`, those of the cells around it.

    If `transmitters` take turns, the phase that a target's motion adds between them is taken out.
    """
    if not isinstance(found, Detections):
        raise TypeError("the detections must be those of Cfar.strongest")
    return Array(_core.snapshots(_complex(cube), found._found, reach, transmitters))


def steering_vectors(
    positions: ArrayLike, azimuths: ArrayLike, elevations: ArrayLike | None = None
) -> Array:
    """Directions x antennas. Positions are in wavelengths, along a line or as rows of x, y, z."""
    places, across = Array(_real(positions)), Array(_real(azimuths))
    if places.ndim == 1:
        line, places = places, zeros((len(places), 3), np.float32)
        places[:, 0] = line
    upwards = _real(zeros_like(across) if elevations is None else elevations)
    return Array(_core.steering_vectors(places._view, across._view, upwards))


def bartlett(batch: ArrayLike, steering: ArrayLike) -> Array:
    """Batch x directions, for a stack of covariances or a matrix with a snapshot in each row."""
    return Array(_core.bartlett(_complex(batch), _complex(steering)))


def capon(covariances: ArrayLike, steering: ArrayLike, loading: float = 0) -> Array:
    """Capon's spectrum of each covariance, loaded with that share of its diagonal's mean."""
    return Array(_core.capon(_complex(covariances), _complex(steering), loading))


def music(covariances: ArrayLike, steering: ArrayLike, sources: int) -> Array:
    """The MUSIC spectrum of each covariance."""
    return Array(_core.music(_complex(covariances), _complex(steering), sources))


def cluster(points: ArrayLike, radius: float, least_points: int = 1) -> Array:
    """DBSCAN: the number of each row's cluster, or -1."""
    points = asarray(points)
    return Array(_core.cluster(_real(points, inexact(points.dtype).type), radius, least_points))


class Backprojection:
    """Forms SAR images from phase histories at those evenly spaced frequencies."""

    def __init__(
        self,
        frequencies: ArrayLike,
        oversampling: int = 8,
        interpolation: Literal["cubic", "linear"] = "cubic",
    ) -> None:
        method = _chosen(_core.RangeInterpolation, interpolation, "interpolation")
        self._plan = _core.Backprojection(_real(frequencies, np.float64), oversampling, method)

    def __call__(
        self,
        history: ArrayLike,
        antenna: ArrayLike,
        shape: tuple[int, int],
        origin: Point,
        row_step: Point,
        column_step: Point,
    ) -> Array:
        """The image whose pixel (r, c) is at `origin + r * row_step + c * column_step`.

        `history` is pulses x frequencies. `antenna` has each pulse's x, y, z and reference range.
        """
        track = _real(antenna, np.float64)
        return Array(self._plan(_complex(history), track, *shape, origin, row_step, column_step))

    def ground(self, history: ArrayLike, antenna: ArrayLike, size: int, spacing: float) -> Array:
        """The image of a square at z = 0 around the origin, with x along the rows."""
        first = -(int(size) // 2) * spacing
        return self(
            history, antenna, (size, size), (first, first, 0), (0, spacing, 0), (spacing, 0, 0)
        )
