import itertools

import numpy as np
import pytest
import scipy.signal
from support import INEXACT, check, noise

import clvsip
from clvsip import signal

SECTIONS = scipy.signal.butter(4, 0.2, output="sos")


@pytest.mark.filterwarnings("ignore:This window is not suitable")
def test_design():
    for window, periodic in itertools.product(
        [
            "hann",
            "hamming",
            "blackman",
            "boxcar",
            ("kaiser", 8),
            ("chebwin", 60),
            ("chebwin", 15),
            ("taylor", 5, 35),
        ],
        [False, True],
    ):
        expected = scipy.signal.get_window(window, 32, periodic)
        np.testing.assert_allclose(signal.get_window(window, 32, periodic), expected, atol=1e-12)
    for cutoff, band in [
        (0.3, "lowpass"),
        (0.3, "highpass"),
        ([0.1, 0.4], "bandpass"),
        ([0.1, 0.4], "bandstop"),
    ]:
        expected = scipy.signal.firwin(31, cutoff, pass_zero=band)
        np.testing.assert_allclose(signal.firwin(31, cutoff, pass_zero=band), expected, atol=1e-12)
        for name, *arguments in [("butter", 5), ("cheby1", 4, 1), ("cheby2", 4, 40)]:
            ours, theirs = (
                getattr(each, name)(*arguments, cutoff, band, output="sos")
                for each in (signal, scipy.signal)
            )
            np.testing.assert_allclose(ours, theirs, atol=1e-10)


def check_filters(dtype, axis):
    rng = np.random.default_rng(1)
    x, taps = noise(rng, (50, 3, 40), dtype), noise(rng, 9, "float64")
    for name, *arguments in [
        ("sosfilt", SECTIONS, x),
        ("lfilter", taps, 2, x),
        ("lfilter", taps, [1, -0.5], x),
        ("upfirdn", taps, x, 3, 2),
        ("resample_poly", x, 4, 6),
        *([("hilbert", x), ("hilbert", x, 45)] if x.dtype.kind == "f" else []),
    ]:
        ours, theirs = (
            getattr(each, name)(*arguments, axis=axis) for each in (signal, scipy.signal)
        )
        check(ours, theirs, dtype=np.result_type(dtype, 1j if name == "hilbert" else 1))


@pytest.mark.parametrize("dtype", INEXACT)
@pytest.mark.parametrize("axis", [0, 1])
def test_filters_along_other_axes(on_cpu, dtype, axis):
    check_filters(dtype, axis)


def test_filters(backend):
    check_filters("float32", -1)


@pytest.mark.parametrize("name", ["convolve", "correlate", "fftconvolve"])
def test_convolution(on_cpu, name):
    rng = np.random.default_rng(2)
    shapes = [(30, 7), (30, 4), (4, 30), (5, 5), (3, 2), ((9, 8), (3, 4)), ((2, 3), (6, 7))]
    for (first, second), mode, dtype in itertools.product(
        shapes, ["full", "same", "valid"], ["int32", *INEXACT]
    ):
        a, b = noise(rng, first, dtype), noise(rng, second, dtype)
        check(getattr(signal, name)(a, b, mode), getattr(scipy.signal, name)(a, b, mode))


def test_streams(backend):
    x = noise(np.random.default_rng(3), 400, "complex64")
    pieces = np.split(x, [3, 3, 150])
    taps, window = signal.firwin(15, 0.3), signal.get_window("hann", 32)

    def joined(step):
        return clvsip.concatenate([step(piece) for piece in pieces])

    check(joined(signal.Fir(taps, down=2)), scipy.signal.lfilter(taps, 1, x)[::2], dtype=x.dtype)
    check(joined(signal.Iir(SECTIONS, 250)), scipy.signal.sosfilt(SECTIONS, x), dtype=x.dtype)
    spectra = joined(signal.Stft(window, 8))
    segments = np.lib.stride_tricks.sliding_window_view(x, 32)[::8]
    check(spectra, np.fft.fft(segments * window), dtype=x.dtype)
    check(signal.Istft(window, 8)(spectra)[32:], x[32 : 8 * len(segments)])

    welch = signal.Welch(window, 16)
    for piece in pieces:
        welch(piece)
    expected = scipy.signal.welch(x, 10, window, detrend=False, return_onesided=False)[1]
    check(welch.density(10), expected, dtype=np.float32)
