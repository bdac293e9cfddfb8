"""Seeded programs of expressions, slices and assignments, run here and in NumPy.

The values are small whole numbers, so that the two must agree exactly. CLVSIP_TEST_SEEDS=FIRST:END
runs other programs.
"""

import os

import numpy as np
import pytest
from support import DTYPES, check, noise

import clvsip

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")
BINARY = ["+", "-", "*", "<", "==", "//", "%", "&", "^"]
SHAPE = (4, 6, 5)
# From the messages for what NumPy has and clvsip has not.
LIMITS = [
    "at most 3 dimensions",
    "complex values have no order",
    "for complex",
    "array of dimension 0",
]


class Writer:
    """Draws statements at random. It keeps those that NumPy accepts, and that stay exact."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        self.inputs = {
            f"v{n}": (noise(self.rng, SHAPE[n % 3 :], "int8") % 7).astype(self.pick(DTYPES))
            for n in range(4)
        }
        for a in self.inputs.values():
            if a.dtype.kind == "c":
                a.imag = np.flip(a.real)
        self.names = list(self.inputs)
        self.lines = []

    def pick(self, choices):
        return choices[self.rng.integers(len(choices))]

    def view(self):
        parts = [":", ":", "::-1", "1:", ":-1", "::2", "3:0:-2", "0", "-1", "2:2", "None", "..."]
        key = ", ".join(self.pick(parts) for _ in range(self.rng.integers(1, 4)))
        return self.pick(self.names) + self.pick(["", "", f"[{key}]", f"[{key}]", ".T", ".real"])

    def expression(self, depth):
        if depth == 0:
            return self.view()
        a, b = self.expression(depth - 1), self.expression(self.rng.integers(depth))
        axis = self.rng.integers(-2, 2)
        return self.pick(
            [
                *(f"({a} {self.pick(BINARY)} {b})" for _ in range(6)),
                f"({a} {self.pick(BINARY)} {self.pick([2, 3, 2.0])})",
                f"(-{a})",
                f"{a}.astype('{self.pick(['bool', 'int64', 'float32', 'complex128'])}')",
                f"xp.where({a}, {b}, 1)",
                f"xp.maximum({a}, {b})",
                f"{a}.{self.pick(['sum', 'max', 'argmin', 'cumsum', 'any'])}({axis})",
                f"{a}.sum()",
                f"{a}.copy().reshape(-1)",
                f"xp.roll({a}, 2, {axis})",
                f"xp.sort({a}, {axis})",
                f"xp.concatenate([{a}, {b}], {axis})",
                f"({a} @ {b}.T)",
                f"{a}[[2, 0, 0]]",
            ]
        )

    def statement(self):
        value = self.expression(self.rng.integers(3))
        name = self.pick(self.names)
        return self.pick(
            [
                f"v{len(self.names)} = {value}",
                f"{self.view()}[...] = {value}",
                f"{self.view()}[...] {self.pick('+-*')}= {value}",
                f"{name}[{name} == 1] = 4",
                f"{name}[[1, 0]] = {value}",
            ]
        )

    def is_usable(self, lines):
        try:
            values = run(np, self.inputs, lines).values()
        except (TypeError, ValueError, IndexError, OverflowError):
            return False
        if not all(isinstance(a, np.ndarray) and np.all(abs(a + 0j) < 100) for a in values):
            return False
        try:
            with clvsip.backend("cpu"):
                run(clvsip, self.inputs, lines)
        except (TypeError, ValueError) as error:
            assert any(limit in str(error) for limit in LIMITS), lines
            return False
        return True

    def program(self, length):
        lines = []
        while len(lines) != length:
            if self.is_usable([*lines, line := self.statement()]):
                lines.append(line)
                self.names = list(run(np, self.inputs, lines))
        return lines


def run(xp, inputs, lines):
    variables = {name: xp.array(a) for name, a in inputs.items()}
    exec("\n".join(lines), {"xp": xp}, variables)
    return variables


def test_programs_agree_with_numpy(backend):
    # A device spends its time building kernels.
    seeds = os.environ.get("CLVSIP_TEST_SEEDS", "0:150" if backend == "cpu" else "0:4")
    for seed in range(*map(int, seeds.split(":"))):
        writer = Writer(seed)
        lines = writer.program(10)
        actual = run(clvsip, writer.inputs, lines)
        for name, expected in run(np, writer.inputs, lines).items():
            try:
                check(actual[name], expected, eps=0)
            except AssertionError as error:
                error.add_note("\n".join([f"{name}, with seed {seed}, after:", *lines]))
                raise
