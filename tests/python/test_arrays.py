"""Reductions, shapes and indexing."""

import pickle

import numpy as np
import pytest
from support import DTYPES, check, noise

import clvsip

AXES = [None, 0, 1, -1, (0, 2), (1, 2), (0, 1, 2), ()]


@pytest.mark.parametrize(
    "name", ["sum", "mean", "var", "std", "max", "min", "any", "all", "median", "count_nonzero"]
)
def test_reductions(on_cpu, name):
    rng = np.random.default_rng(1)
    for dtype in DTYPES:
        a = noise(rng, (3, 4, 5), dtype)
        if a.dtype.kind == "c" and name in ("max", "min", "median"):
            continue
        for axis in AXES:
            for keepdims in (False, True):
                expected = getattr(np, name)(a, axis, keepdims=keepdims)
                check(getattr(clvsip, name)(a, axis, keepdims=keepdims), expected, eps=256)


@pytest.mark.parametrize("name", ["max", "nanmin", "argmax", "median", "sum", "sort", "cumsum"])
def test_nan_along_axes(backend, name):
    a = noise(np.random.default_rng(2), (6, 7))
    a[2, 3] = a[4, 0] = np.nan
    for axis in (None, 0):
        check(getattr(clvsip, name)(a, axis), getattr(np, name)(a, axis))


def test_lines(on_cpu):
    rng = np.random.default_rng(3)
    for dtype in DTYPES[:-2]:
        a = noise(rng, (3, 9, 4), dtype)
        for axis in (0, 1, -1):
            for name in ("argmax", "argmin", "cumsum", "sort"):
                check(getattr(clvsip, name)(a, axis), getattr(np, name)(a, axis))
            check(clvsip.argsort(a, axis), np.argsort(a, axis, stable=True))
            check(clvsip.diff(a, 2, axis), np.diff(a, 2, axis))
    phase = np.angle(np.exp(0.9j * np.arange(40).reshape(2, 20)))
    check(clvsip.unwrap(phase), np.unwrap(phase))


def test_empty_arrays(on_cpu):
    a = np.zeros((0, 3), np.float32)
    x = clvsip.asarray(a)
    for form in [
        lambda x: x.sum(),
        lambda x: x.sum(0),
        lambda x: x.max(1),
        lambda x: x.all(),
        lambda x: x.cumsum(0),
        lambda x: x.T @ x,
        lambda x: x @ x.T,
        lambda x: (x + 1).reshape(3, 0),
    ]:
        check(form(x), form(a))
    with pytest.raises(ValueError, match="no values"):
        x.max()


def test_shapes(on_cpu):
    a = np.arange(24).reshape(2, 3, 4)
    for name, arguments in [
        ("reshape", [(4, -1)]),
        ("ravel", []),
        ("transpose", [(1, 2, 0)]),
        ("swapaxes", [0, -1]),
        ("moveaxis", [0, 2]),
        ("flip", [(0, 2)]),
        ("roll", [5]),
        ("roll", [(1, -2), (0, 2)]),
        ("take", [[3, 0, 0]]),
        ("take", [[-1, 0], 1]),
    ]:
        for each in (a, a.T[::-1]):
            x = clvsip.asarray(a) if each is a else clvsip.asarray(a).T[::-1]
            check(getattr(clvsip, name)(x, *arguments), getattr(np, name)(each, *arguments))
    check(clvsip.stack([a[0], a[1]], 1), np.stack([a[0], a[1]], 1))
    check(clvsip.squeeze(a[:1, :, :1]), a[0, :, 0])
    check(clvsip.sliding_window_view(a[0], 2), np.lib.stride_tricks.sliding_window_view(a[0], 2, 1))


def test_indexing_by_arrays(backend):
    a = np.arange(20, dtype=np.float32).reshape(4, 5)
    x = clvsip.asarray(a)
    check(x[x > 13], a[a > 13])
    check(x[[0, 3], [1, -1]], a[[0, 3], [1, -1]])
    check(x[:, clvsip.asarray([4, 0])], a[:, [4, 0]])
    for each in (a, x):
        each[each > 17] = -1
        each[[1, 1, 2], ::-2] = np.arange(9).reshape(3, 3)
        each[1:] += each[:-1]
    check(x, a)


def test_an_element_keeps_its_value_and_a_slice_is_a_view(on_cpu):
    x = clvsip.arange(4)
    element, part = x[1], x[1:3]
    x[1] = 9
    assert (int(element), part.tolist()) == (1, [9, 2])
    x[0], x[3] = x[3], x[0]
    assert x.tolist() == [3, 9, 2, 0]


def test_arrays_print_and_pickle(on_cpu):
    x = clvsip.asarray([1.5, 2], np.float32)
    assert repr(x) == "Array([1.5, 2. ], dtype=float32)"
    assert f"{x.sum():.2f}" == "3.50"
    check(pickle.loads(pickle.dumps(x)), np.float32([1.5, 2]))


@pytest.mark.parametrize(
    ("statement", "error", "words"),
    [
        ("x + x.T", ValueError, r"\(2, 3\) and \(3, 2\)"),
        ("x[2]", IndexError, "out of bounds"),
        ("x[0, 0, 0]", IndexError, "too many"),
        ("x[clvsip.asarray([5])]", IndexError, "outside"),
        ("x[0] = x", ValueError, "broadcast"),
        ("x.sum(2)", ValueError, "axis 2"),
        ("x.reshape(4)", ValueError, "cannot reshape"),
        ("x @ x", ValueError, "cannot multiply"),
        ("x += 1j", TypeError, "cast"),
        ("x + 'a'", TypeError, "unsupported"),
        ("x.astype('float16')", TypeError, "no dtype float16"),
        ("bool(x)", ValueError, "ambiguous"),
        ("clvsip.zeros((1, 1, 1, 1))", ValueError, "at most 3 dimensions"),
        ("clvsip.zeros(-1)", ValueError, "negative"),
        ("clvsip.zeros((2**40, 2**40))", ValueError, "too large"),
        ("clvsip.zeros(2**50).sum().item()", MemoryError, None),
        ("clvsip.broadcast_to(x, (2, 2, 3))[0] = 1", ValueError, "read-only"),
        ("clvsip.signal.convolve([2**30], [2**30])", ValueError, "exact"),
        ("clvsip.signal.get_window(('chebwin', 50), 2**63 - 1)", (MemoryError, ValueError), None),
        ("clvsip.fft.fft(x, 0)", ValueError, "points"),
        ("clvsip.linalg.inv(clvsip.zeros((2, 2)))", np.linalg.LinAlgError, "Singular"),
        ("clvsip.io.Recording('absent.sigmf-meta')", RuntimeError, "absent"),
    ],
)
def test_errors_are_exceptions(on_cpu, statement, error, words):
    x = clvsip.ones((2, 3))
    with pytest.raises(error, match=words):
        exec(statement, {"x": x, "clvsip": clvsip})
    check(x + x, np.full((2, 3), 2.0))


def test_a_result_with_no_dimensions_acts_as_a_scalar(on_cpu):
    m, v = clvsip.zeros((3, 4)), clvsip.asarray([0.0, 5, 1])
    m[v.argmax()][2] = 1
    assert divmod(m.argmax(), 4) == (1, 2)
    assert [each.tolist() for each in m.nonzero()] == [[1], [2]]
    before = total = v.sum()
    total += 1
    element = v[0, ...]
    element += 2
    assert (total - before, v[0]) == (1, 2)


def test_only_elements_that_lie_together_ravel_to_a_view(on_cpu):
    m = clvsip.zeros((3, 4))
    m[:, 0].ravel()[:] = 9
    m[1:].ravel()[:] = 1
    assert m.sum() == 8


def test_a_view_in_another_dtype(backend):
    a = np.arange(24, dtype=np.float32).reshape(3, 8)
    x = clvsip.asarray(a)
    for each in (a, x):
        each += 1
        each[1:, 2:].view(np.complex64)[...] *= 1j
        each.view(np.uint8)[0, 3::4] ^= 128
        each *= 2
    check(x, a)
    with pytest.raises(ValueError, match="aligned"):
        x[:, 1:3].view(np.complex64)


def test_sizes_in_narrow_integers_do_not_wrap(on_cpu):
    check(clvsip.arange(np.uint16(512)), np.arange(512))
    check(clvsip.eye(np.uint8(3)), np.eye(3))
    assert clvsip.signal.upfirdn([1.0], np.ones(200), np.int8(2)).shape == (399,)
