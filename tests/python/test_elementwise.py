"""Each function against NumPy's, for every dtype and for values at the edges."""

import itertools

import numpy as np
import pytest
from support import DTYPES, check, noise

import clvsip
from clvsip._elementwise import UFUNCS

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
UNARY = [name for name in UFUNCS if getattr(np, name).nin == 1]
BINARY = [name for name in UFUNCS if getattr(np, name).nin == 2]


def edges(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        ends = [limits.min, limits.min + 1, limits.max - 1, limits.max]
        return np.append(
            np.array([0, 1, 2, 3, 7, 31, 64, -1, -2, -7]).astype(dtype), np.array(ends, dtype)
        )
    if dtype.kind == "f":
        return np.array([0, -0.0, 0.5, -0.5, 1, -1, 2.5, -3, 7.25, np.inf, -np.inf, np.nan], dtype)
    return np.array([0.5, -2 + 1j, 1j, 0.25 - 3j, -1.5 - 0.5j], dtype)


def check_call(name, *operands):
    ours = [clvsip.asarray(x) if isinstance(x, np.ndarray) else x for x in operands]
    try:
        expected = getattr(np, name)(*operands)
    except (TypeError, ValueError, OverflowError) as error:
        with pytest.raises(
            next(kind for kind in (TypeError, ValueError, OverflowError) if isinstance(error, kind))
        ):
            getattr(clvsip, name)(*ours)
        return
    if expected.dtype == np.float16:
        expected = getattr(np, name)(*operands, dtype=np.float32)
    is_complex = any(map(np.iscomplexobj, operands))
    if is_complex and name.startswith(("less", "greater", "maximum", "minimum", "arc")):
        with pytest.raises(TypeError, match=f"no {name} for complex"):
            getattr(clvsip, name)(*ours)
        return
    actual = getattr(clvsip, name)(*ours)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected, f"{name}{operands}")
        return
    # The infinities of complex functions are left open.
    kept = np.isfinite(expected) if is_complex else ...
    eps = np.finfo(expected.dtype).eps * (4096 if name == "power" else 16)
    np.testing.assert_allclose(
        np.asarray(actual)[kept], expected[kept], eps, eps / 4, err_msg=f"{name}{operands}"
    )


@pytest.mark.parametrize("name", UNARY)
def test_unary_functions(on_cpu, name):
    for dtype in DTYPES:
        check_call(name, edges(dtype))


@pytest.mark.parametrize("name", BINARY)
def test_binary_functions(on_cpu, name):
    for first, second in itertools.product(DTYPES, DTYPES):
        a, b = edges(first), edges(second)
        if "complex" in first + second:
            a, b = (x[(x != 0) & (abs(x.astype(complex)) < 8)] for x in (a, b))
        check_call(name, a[:, None], b)
        if name == "power" and b.dtype.kind == "i":
            check_call(name, a[:, None], b[b >= 0])


@pytest.mark.parametrize("name", BINARY)
def test_python_numbers_do_not_widen(on_cpu, name):
    for dtype, number in itertools.product(DTYPES, [True, 0, 2, 3, -1, 300, 0.5, 2.0, 1 + 2j]):
        a = edges(dtype)
        a = a[(a != 0) & (abs(a.astype(complex)) < 8)]
        check_call(name, a, number)
        check_call(name, number, a)


@pytest.mark.parametrize("dtype", ["int8", "int64", "float32"])
def test_forms_of_several_rows(backend, dtype):
    a = edges(dtype)
    for name in ["floor_divide", "remainder", "maximum", "right_shift"]:
        check_call(name, a[:, None], a)


def test_casts(on_cpu):
    rng = np.random.default_rng(1)
    for source, target in itertools.product(DTYPES, DTYPES):
        a = noise(rng, 20, source)
        if a.dtype.kind in "fc":
            a = (abs(a.real) * 30 + a - a.real).astype(source)
        check(clvsip.asarray(a).astype(target), a.astype(target))


def test_other_functions(backend):
    a = noise(np.random.default_rng(2), (4, 5), "complex64")
    x = clvsip.asarray(a)
    check(clvsip.where(x.real > 0, x, 2), np.where(a.real > 0, a, 2))
    check(x.real.clip(-0.5, a.imag[0] + 1), a.real.clip(-0.5, a.imag[0] + 1))
    check(clvsip.round(x.imag, 1), np.round(a.imag, 1))
    check(clvsip.angle(x, deg=True), np.angle(a, deg=True))
    check(clvsip.angle(x.real), np.angle(a.real))


def test_numpy_hands_its_calls_over(on_cpu):
    a = np.arange(1, 7, dtype=np.float32).reshape(2, 3)
    x = clvsip.asarray(a)
    check(a * x + np.sqrt(x), a * a + np.sqrt(a))
    check(np.float64(2) * x, np.float64(2) * a)
    check(np.sum(x, axis=0), a.sum(0))
    check(a.T @ x, a.T @ a)
    np.testing.assert_array_equal(np.cbrt(x), np.cbrt(a))
    b = a.copy()
    b += x
    np.testing.assert_array_equal(b, 2 * a)


def test_new_arrays(on_cpu):
    for name, arguments in [
        ("zeros", [(2, 3)]),
        ("zeros", [(0, 3), "int8"]),
        ("ones", [4, "complex64"]),
        ("full", [(2, 2), 7]),
        ("arange", [5]),
        ("arange", [1, -2, -0.25]),
        ("arange", [3, 1]),
        ("linspace", [0, 1, 7]),
        ("eye", [3, 4, 1]),
        ("ones_like", [np.zeros((2, 1), "uint16")]),
    ]:
        check(getattr(clvsip, name)(*arguments), getattr(np, name)(*arguments))
