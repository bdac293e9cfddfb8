"""Those of NumPy's elementwise functions that are not one row of the library's table.

Each takes the dtype that NumPy computes in, and terms of that dtype.
"""

from . import _core
from ._core import Function, Term, select
from ._dtypes import DType, constant, real_part

add, sub, mul, div = map(Function, ["add", "sub", "mul", "div"])
eq, ne, lt, land, lor, band = map(Function, ["eq", "ne", "lt", "land", "lor", "band"])
sq, mag, fmod, rint = map(Function, ["sq", "mag", "fmod", "rint"])
least, greatest = map(Function, ["min", "max"])


def same(dtype: DType, a: Term) -> Term:
    return a


def sign(dtype: DType, a: Term) -> Term:
    zero = constant(0, dtype)
    if dtype.kind == "c":
        return select(eq(a, zero), zero, div(a, mag(a)))
    steps = sub(lt(zero, a), lt(a, zero)).cast(a.type)
    return select(ne(a, a), a, steps) if dtype.kind == "f" else steps


def isnan(dtype: DType, a: Term) -> Term:
    return ne(a, a)


def isinf(dtype: DType, a: Term) -> Term:
    if dtype.kind not in "fc":
        return isnan(dtype, a)
    real, imag = (mag(Function(part)(a)) for part in ("real", "imag"))
    infinity = constant(float("inf"), real_part(dtype))
    return lor(eq(real, infinity), eq(imag, infinity))


def trunc(dtype: DType, a: Term) -> Term:
    return select(lt(a, constant(0, dtype)), Function("ceil")(a), Function("floor")(a))


# The table's own functions keep `a` if either is NaN.


def maximum(dtype: DType, a: Term, b: Term) -> Term:
    return select(ne(b, b), b, greatest(a, b)) if dtype.kind == "f" else greatest(a, b)


def minimum(dtype: DType, a: Term, b: Term) -> Term:
    return select(ne(b, b), b, least(a, b)) if dtype.kind == "f" else least(a, b)


def truncated_remainder(dtype: DType, a: Term, b: Term) -> Term:
    """It has the sign of `a`. NumPy gives 0 for an integer over 0."""
    if dtype.kind == "f":
        return fmod(a, b)
    return select(b, sub(a, mul(div(a, b), b)).cast(a.type), b)


def _is_past_zero(dtype: DType, rest: Term, b: Term) -> Term:
    zero = constant(0, dtype)
    return land(rest, ne(lt(rest, zero), lt(b, zero)))


def remainder(dtype: DType, a: Term, b: Term) -> Term:
    rest = _stored(truncated_remainder(dtype, a, b))
    return select(_is_past_zero(dtype, rest, b), add(rest, b).cast(a.type), rest)


def floor_divide(dtype: DType, a: Term, b: Term) -> Term:
    rest = _stored(truncated_remainder(dtype, a, b))
    quotient = select(b, rint(div(sub(a, rest), b)), div(a, b)) if dtype.kind == "f" else div(a, b)
    return sub(quotient, _is_past_zero(dtype, rest, b))


def _stored(term: Term) -> Term:
    """For a value that is used several times. Its statement still joins their kernel."""
    return Term(term.evaluate())


def whole_power(dtype: DType, a: Term, exponent: int) -> Term:
    """By repeated squaring, for an exponent from 0 up."""
    if exponent == 0:
        return select(eq(a, a), constant(1, dtype), constant(1, dtype))
    result = a
    for bit in f"{exponent:b}"[1:]:
        result = mul(sq(result), a) if bit == "1" else sq(result)
    return result


def integer_power(dtype: DType, a: Term, b: Term, bits: int) -> Term:
    """For exponents from 0 up to 2 ** bits."""
    result = one = constant(1, dtype)
    for bit in reversed(range(bits)):
        factor = select(band(b, constant(1 << bit, dtype)), a, one)
        result = _stored(mul(sq(result), factor).cast(a.type))
    return result


def _halves_of_shift(dtype: DType, count: Term) -> tuple[Term, Term]:
    """Two powers of 2, which each fit the dtype. A count out of range shifts all bits out."""
    width = constant(8 * dtype.itemsize, dtype)
    count = _stored(select(lt(count, constant(0, dtype)), width, least(count, width)))
    two = constant(2, dtype)
    half = div(count, two).cast(count.type)
    bits = (4 * dtype.itemsize).bit_length()
    return integer_power(dtype, two, half, bits), integer_power(dtype, two, sub(count, half), bits)


def left_shift(dtype: DType, a: Term, count: Term) -> Term:
    first, second = _halves_of_shift(dtype, count)
    return mul(mul(a, first), second)


def right_shift(dtype: DType, a: Term, count: Term) -> Term:
    first, second = _halves_of_shift(dtype, count)
    return floor_divide(dtype, _stored(floor_divide(dtype, a, first).cast(a.type)), second)


def truth(a: Term) -> Term:
    return a.cast(_core.Type.bool)
