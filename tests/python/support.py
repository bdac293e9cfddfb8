import numpy as np

import clvsip

INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
INEXACT = ["float32", "float64", "complex64", "complex128"]
DTYPES = ["bool", *INTEGERS, *INEXACT]


def noise(rng, shape, dtype="float32"):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind in "iu":
        return np.asarray(rng.integers(0 if dtype.kind == "u" else -100, 100, shape, dtype))
    values = rng.standard_normal(shape)
    if dtype.kind == "c":
        values = values + 1j * rng.standard_normal(shape)
    return np.asarray(values, dtype)


def check(actual, expected, eps=32, dtype=None):
    """The shape, the dtype, and the values to within `eps` roundings of the largest."""
    expected = np.asarray(expected, dtype)
    assert isinstance(actual, clvsip.Array)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected)
        return
    largest = abs(expected[np.isfinite(expected)]).max(initial=0)
    limit = eps * np.finfo(expected.dtype).eps * largest
    np.testing.assert_allclose(np.asarray(actual), expected, rtol=0, atol=limit)
