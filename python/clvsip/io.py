"""Recordings and pictures. What a reader had to guess or leave out comes as a warning."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from typing import Self, TypeAlias

import numpy as np

from . import _core
from ._array import Array, ArrayLike, shape_from
from ._core import MmwaveConfig
from ._exchange import asarray
from ._shapes import concatenate, reshape

__all__ = [
    "MmwaveConfig",
    "Recording",
    "SigmfWriter",
    "WavWriter",
    "read_image",
    "read_mmwave_config",
    "write_png",
]

Path: TypeAlias = str | os.PathLike[str]
_PIPE_BLOCK = 1 << 20


def _warn(texts: Sequence[str], depth: int = 3) -> None:
    for text in texts:
        warnings.warn(text, RuntimeWarning, stacklevel=depth)


class Recording:
    """A SigMF, NumPy or WAV file, or bare samples of the given `format`. "-" is standard input.

    Samples keep their stored values. They come in single precision, unless that would lose digits.
    With a `config`, a file that has no header is read as that radar's DCA1000 capture. The two
    tracks of a WAV file are I and Q, unless `channels` is 2.
    """

    def __init__(
        self,
        path: Path,
        format: str | None = None,
        *,
        channels: int | None = None,
        samples_per_pulse: int | None = None,
        member: str | None = None,
        q_first: bool = False,
        adc_bits: int | None = None,
        centre_unsigned: bool = False,
        config: MmwaveConfig | None = None,
    ) -> None:
        if config is not None:
            channels, samples_per_pulse = config.channels, config.samples
        self._file = _core.Recording(
            path,
            format,
            channels,
            samples_per_pulse,
            member,
            q_first,
            adc_bits,
            centre_unsigned,
            config,
        )
        self._name = os.fspath(path)
        self._lock = threading.Lock()
        self._position = 0
        self._warned = 0
        self.channels = self._file.channels
        self.datatype = self._file.datatype
        self.sample_rate = self._file.sample_rate
        self.frequency = self._file.frequency
        self.full_scale = self._file.full_scale
        self._pass_on_warnings()

    def _pass_on_warnings(self) -> None:
        fresh = self._file.warnings[self._warned :]
        self._warned += len(fresh)
        _warn(fresh, depth=4)

    @property
    def length(self) -> int | None:
        """The samples in each channel. For a pipe it is None until the end."""
        with self._lock:
            return self._file.length

    def _read(self, pulses: int, samples: int) -> tuple[Array, int]:
        with self._lock:
            view, count = self._file.read(pulses, samples)
            self._position += count
            self._pass_on_warnings()
            if count < pulses * samples and self._file.truncated:
                _warn([f"{self._name}: the data is cut short"], depth=4)
        return Array(view), count

    def read(self, samples: int | None = None) -> Array:
        """Up to so many more samples, by default all, as channels x samples."""
        if samples is not None:
            frame, count = self._read(1, samples)
            return frame[:, 0, :count]
        # One more than is left, so that the end is met.
        wanted = _PIPE_BLOCK if self.length is None else self.length - self._position + 1
        parts = [self.read(wanted)]
        while parts[-1].shape[1] == wanted:
            parts.append(self.read(wanted))
        return concatenate(parts, 1)

    def frames(self, pulses: int, samples: int) -> Iterator[Array]:
        """Each whole frame that is left, as channels x pulses x samples."""
        pulses, samples = shape_from((pulses, samples))
        if min(pulses, samples) < 1:
            raise ValueError("a frame needs at least one pulse and one sample")
        while (frame := self._read(pulses, samples))[1] == pulses * samples:
            yield frame[0]
        if frame[1]:
            _warn([f"{self._name}: the last frame has only {frame[1]} samples, and is left out"])

    def skip(self, samples: int) -> int:
        """Pass over samples of each channel, and return how many there were."""
        with self._lock:
            count = self._file.skip(samples)
            self._position += count
            return count


class _Writer:
    """The file is replaced at `commit()`, or after a `with` statement that raised nothing."""

    def __init__(self, file: _core.SigmfWriter | _core.WavWriter) -> None:
        self._file = file
        self._is_committed = False
        self._lock = threading.Lock()

    def write(self, samples: ArrayLike) -> None:
        """Append samples, channels x samples, or channels x pulses x samples."""
        x = asarray(samples)
        channels = len(x) if x.ndim > 1 else 1
        if x.size:
            with self._lock:
                self._file.write(reshape(x, (channels, -1))._view)

    def commit(self) -> None:
        with self._lock:
            if not self._is_committed:
                self._file.commit()
            self._is_committed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        if error is None:
            self.commit()


class SigmfWriter(_Writer):
    """Writes a SigMF recording piece by piece. Use it in a `with` statement, or call `commit()`."""

    def __init__(
        self,
        path: Path,
        datatype: str = "cf32_le",
        *,
        channels: int = 1,
        sample_rate: float | None = None,
        frequency: float | None = None,
        description: str = "",
    ) -> None:
        super().__init__(
            _core.SigmfWriter(path, datatype, channels, sample_rate, frequency, description)
        )


class WavWriter(_Writer):
    """Writes a WAV file piece by piece, in the dtype of the first piece. Rows are channels."""

    def __init__(self, path: Path, sample_rate: float) -> None:
        super().__init__(_core.WavWriter(path, sample_rate))


def read_mmwave_config(path: Path) -> MmwaveConfig:
    """The settings in a configuration file of TI's mmWave SDK."""
    config, texts = _core.read_mmwave_config(path)
    _warn(texts)
    return config


def read_image(path: Path, white: float | None = None) -> Array:
    """A PNG or PGM file as grey levels: as stored, or scaled so that full scale is `white`."""
    image, texts = _core.read_image(path, white)
    _warn(texts)
    return Array(image)


def write_png(
    path: Path,
    values: ArrayLike,
    low: float | None = None,
    high: float | None = None,
    grey: bool = False,
) -> None:
    """Draw a matrix, with a pixel for each element and colours from `low` to `high`."""
    _core.write_png(path, asarray(values, np.float32)._view, low, high, grey)
