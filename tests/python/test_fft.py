import itertools

import numpy as np
import pytest
from support import check, noise

import clvsip


def check_call(name, a, *arguments):
    check(getattr(clvsip.fft, name)(a, *arguments), getattr(np.fft, name)(a, *arguments))


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
def test_lengths_axes_and_norms(on_cpu, name):
    rng = np.random.default_rng(1)
    for dtype in ["int32", "float32", "float64", "complex64", "complex128"][
        : 3 if name == "rfft" else 5
    ]:
        a = noise(rng, (3, 8, 5), dtype)
        for n, axis, norm in itertools.product(
            [None, 1, 4, 7, 16], [0, 1, -1], [None, "ortho", "forward"]
        ):
            check_call(name, a, n, axis, norm)


@pytest.mark.parametrize("name", ["fft2", "ifft2", "rfft2", "irfft2"])
def test_two_dimensions(backend, name):
    a = noise(np.random.default_rng(2), (2, 8, 9), "float32" if name == "rfft2" else "complex64")
    check_call(name, a)
    check_call(name, a, (4, 12), (0, 1))


def test_all_dimensions_and_shifts(on_cpu):
    a = noise(np.random.default_rng(3), (3, 4, 5), "float64")
    for name in ["fftn", "ifftn", "rfftn", "irfftn", "fftshift", "ifftshift"]:
        check_call(name, a)
    check_call("fftshift", a, -1)
    check_call("fft", a[:0])
    check_call("fftfreq", 5, 0.1)
