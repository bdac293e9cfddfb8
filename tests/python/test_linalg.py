import numpy as np
import pytest
from support import DTYPES, INEXACT, check, noise

import clvsip
from clvsip import linalg


def test_products(on_cpu):
    rng = np.random.default_rng(1)
    shapes = [
        (4, 4),
        (4, (4, 3)),
        ((2, 4), 4),
        ((2, 4), (4, 3)),
        ((5, 2, 4), (4, 3)),
        (4, (5, 4, 3)),
        ((1, 2, 4), (5, 4, 3)),
    ]
    for dtype in DTYPES:
        for left, right in shapes:
            a, b = noise(rng, left, dtype), noise(rng, right, dtype)
            check(clvsip.asarray(a) @ b, a @ b, eps=256)
    a, b = noise(rng, (2, 4), "complex64"), noise(rng, (3, 4, 2), "float64")
    check(clvsip.dot(a, b), np.dot(a, b))
    check(clvsip.vdot(a, a[::-1] + 1), np.vdot(a, a[::-1] + 1))
    check(clvsip.outer(a, b), np.outer(a, b))
    for order, axis in [(None, None), ("fro", None), (1, 0), (2, 1), (np.inf, 1)]:
        check(linalg.norm(a, order, axis), np.linalg.norm(a, order, axis))


def check_solvers(dtype, count):
    rng = np.random.default_rng(2)
    x, b = noise(rng, (*count, 4, 16), dtype), noise(rng, (*count, 4, 2), dtype)
    a = x @ x.mT.conj() / 16
    check(linalg.covariance(x), a)
    check(linalg.solve(a, b), np.linalg.solve(a, b))
    check(linalg.cholesky_solve(np.tril(a), b), np.linalg.solve(a, b))
    check(linalg.least_squares(x.mT, x.mT @ b), b)
    check(linalg.inv(a), np.linalg.inv(a))
    check(linalg.svdvals(x), np.linalg.svdvals(x))
    check(linalg.eigvalsh(np.tril(a)), np.linalg.eigvalsh(a))
    values, vectors = linalg.eigh(a)
    check(vectors * values[..., None, :] @ vectors.mT.conj(), a)


@pytest.mark.parametrize("dtype", INEXACT)
def test_one_matrix(on_cpu, dtype):
    check_solvers(dtype, ())


def test_a_stack(backend):
    check_solvers("complex64", (3,))


def test_a_large_matrix_and_a_vector(on_cpu):
    a = noise(np.random.default_rng(3), (70, 70), "float64") + 20 * np.eye(70)
    check(linalg.inv(a), np.linalg.inv(a))
    check(linalg.solve(a, a[0]), np.linalg.solve(a, a[0]))
    with pytest.raises(linalg.LinAlgError, match=r"matrix 1"):
        linalg.solve(np.stack([np.eye(2), np.ones((2, 2))]), [1, 2])
