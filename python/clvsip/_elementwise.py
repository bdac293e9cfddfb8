"""NumPy's elementwise functions. NumPy picks their dtypes, and the library's table computes."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from . import _core, _forms
from ._array import Array, ArrayLike
from ._core import Function, Term
from ._dtypes import DType, constant, real_part, type_of
from ._exchange import asarray

Form = Callable[..., Term]
UFUNCS: dict[str, Ufunc] = {}
_WEAK = (int, float, complex)


def _operand(x: Any) -> Any:
    """An Array, a NumPy scalar, or a Python number, which does not widen the others' dtype."""
    if isinstance(x, (Array, np.generic)) or type(x) in _WEAK:
        return x
    values = np.asarray(x)
    return asarray(values) if values.shape else values[()]


def _kind(x: Any) -> Any:
    return type(x) if type(x) in _WEAK else x.dtype


def _term(x: Any, dtype: DType) -> Term:
    if not isinstance(x, Array):
        return constant(x, dtype)
    return x._term() if x.dtype is dtype else x._term(dtype)


class _Loop(NamedTuple):
    inputs: tuple[DType, ...]
    result: _core.Type


@functools.cache
def _loop_of(
    model: np.ufunc, kinds: tuple[Any, ...], out: DType | None, dtype: DType | None
) -> _Loop:
    signature = (*[None] * model.nin, dtype)
    found = model.resolve_dtypes((*kinds, out), signature=signature)
    # NumPy gives float16 for the sine of an int8.
    *inputs, result = (np.dtype(np.float32) if each == np.float16 else each for each in found)
    for each in inputs:
        type_of(each)
    return _Loop(tuple(inputs), type_of(result))


class Ufunc:
    """An elementwise function, with the meaning of NumPy's of the same name."""

    def __init__(self, model: np.ufunc, form: str | Form) -> None:
        """`form` names a row of the table, or is one of `_forms`."""
        self._model = model
        self._form = _from_table(form) if isinstance(form, str) else form
        self.__name__ = model.__name__
        self.__doc__ = f"As numpy.{model.__name__}, with `out` and `dtype` for its only options."
        UFUNCS[model.__name__] = self

    def __repr__(self) -> str:
        return f"<clvsip ufunc {self.__name__!r}>"

    def __call__(
        self, *operands: ArrayLike, out: Array | None = None, dtype: DTypeLike | None = None
    ) -> Array:
        if len(operands) != self._model.nin:
            raise TypeError(f"{self.__name__} takes {self._model.nin} operands")
        if not (out is None or isinstance(out, Array)):
            raise TypeError("out must be a clvsip.Array")
        given = self._prepared([_operand(x) for x in operands])
        loop = _loop_of(
            self._model,
            tuple(map(_kind, given)),
            None if out is None else out.dtype,
            None if dtype is None else np.dtype(dtype),
        )
        try:
            term = self._term(given, loop.inputs).cast(loop.result)
        except TypeError:
            raise TypeError(f"clvsip has no {self.__name__} for {loop.inputs[0]}") from None
        if out is None:
            return Array(term.evaluate())
        out._assign(term, *given)
        return out

    def _prepared(self, operands: list[Any]) -> list[Any]:
        return operands

    def _term(self, operands: list[Any], dtypes: tuple[DType, ...]) -> Term:
        return self._form(dtypes[0], *map(_term, operands, dtypes))


def _from_table(name: str) -> Form:
    function = Function(name)
    return lambda dtype, *terms: function(*terms)


def _on_floats(form: str | Form) -> Form:
    """Integers are whole already, and would lose digits as floats."""
    own = _from_table(form) if isinstance(form, str) else form
    return lambda dtype, a: own(dtype, a) if dtype.kind in "fc" else a


def _on_truths(name: str) -> Form:
    function = Function(name)
    return lambda dtype, *terms: function(*map(_forms.truth, terms))


def _is_real(x: Any) -> bool:
    return type(x) is not complex and (type(x) in _WEAK or x.dtype.kind != "c")


class _Scaling(Ufunc):
    """A real factor or divisor stays real, which is half the work."""

    def _term(self, operands: list[Any], dtypes: tuple[DType, ...]) -> Term:
        a, b = operands
        if self._model is np.multiply and _is_real(a):
            a, b = b, a
        second = real_part(dtypes[1]) if _is_real(b) else dtypes[1]
        return self._form(dtypes[0], _term(a, dtypes[0]), _term(b, second))


class _Comparison(Ufunc):
    """Integers compare by their values, whatever their dtypes."""

    def _prepared(self, operands: list[Any]) -> list[Any]:
        if any(np.dtype(_kind(x)).kind in "fc" for x in operands):
            return operands
        return [np.min_scalar_type(x).type(x) if type(x) is int else x for x in operands]

    def _term(self, operands: list[Any], dtypes: tuple[DType, ...]) -> Term:
        terms = list(map(_term, operands, dtypes))
        if dtypes[0] == dtypes[1]:
            return self._form(dtypes[0], *terms)
        # One is int64, and the other uint64.
        signed = [dtype.kind for dtype in dtypes].index("i")
        is_negative = _forms.lt(terms[signed], constant(0, dtypes[signed]))
        if_negative = constant(self._model(signed, 1 - signed), np.dtype(bool))
        unsigned = (term.cast(_core.Type.uint64) for term in terms)
        return _core.select(is_negative, if_negative, self._form(dtypes[0], *unsigned))


class _Power(Ufunc):
    def _term(self, operands: list[Any], dtypes: tuple[DType, ...]) -> Term:
        exponent = operands[1]
        dtype = dtypes[0]
        a, b = map(_term, operands, dtypes)
        is_scalar = not isinstance(exponent, Array)
        if dtype.kind in "iu":
            if exponent < 0 if is_scalar else exponent.size and exponent.min() < 0:
                raise ValueError("Integers to negative integer powers are not allowed.")
            if is_scalar:
                return _forms.whole_power(dtype, a, int(exponent))
            greatest = int(exponent.max()) if exponent.size else 0
            return _forms.integer_power(dtype, a, b, max(greatest.bit_length(), 1))
        if is_scalar and exponent in (0, 1, 2, 3, 4):
            return _forms.whole_power(dtype, a, int(exponent.real))
        if is_scalar and exponent in (0.5, -1):
            return Function("sqrt" if exponent == 0.5 else "recip")(a)
        return self._form(dtype, a, b)


add = Ufunc(np.add, "add")
subtract = Ufunc(np.subtract, "sub")
multiply: Ufunc = _Scaling(np.multiply, "mul")
divide: Ufunc = _Scaling(np.divide, "div")
floor_divide = Ufunc(np.floor_divide, _forms.floor_divide)
remainder = Ufunc(np.remainder, _forms.remainder)
fmod = Ufunc(np.fmod, _forms.truncated_remainder)
power: Ufunc = _Power(np.power, "pow")
negative = Ufunc(np.negative, "neg")
positive = Ufunc(np.positive, _forms.same)
absolute = Ufunc(np.absolute, "mag")
sign = Ufunc(np.sign, _forms.sign)
conjugate = Ufunc(np.conjugate, _on_floats("conj"))
square = Ufunc(np.square, "sq")
sqrt = Ufunc(np.sqrt, "sqrt")
exp = Ufunc(np.exp, "exp")
log = Ufunc(np.log, "log")
log2 = Ufunc(np.log2, "log2")
log10 = Ufunc(np.log10, "log10")
sin = Ufunc(np.sin, "sin")
cos = Ufunc(np.cos, "cos")
tan = Ufunc(np.tan, "tan")
sinh = Ufunc(np.sinh, "sinh")
cosh = Ufunc(np.cosh, "cosh")
tanh = Ufunc(np.tanh, "tanh")
arcsin = Ufunc(np.arcsin, "asin")
arccos = Ufunc(np.arccos, "acos")
arctan = Ufunc(np.arctan, "atan")
arctan2 = Ufunc(np.arctan2, "atan2")
hypot = Ufunc(np.hypot, "hypot")
ceil = Ufunc(np.ceil, _on_floats("ceil"))
floor = Ufunc(np.floor, _on_floats("floor"))
trunc = Ufunc(np.trunc, _on_floats(_forms.trunc))
rint = Ufunc(np.rint, "rint")
maximum = Ufunc(np.maximum, _forms.maximum)
minimum = Ufunc(np.minimum, _forms.minimum)
isnan = Ufunc(np.isnan, _forms.isnan)
isinf = Ufunc(np.isinf, _forms.isinf)
isfinite = Ufunc(np.isfinite, "is_finite")
equal: Ufunc = _Comparison(np.equal, "eq")
not_equal: Ufunc = _Comparison(np.not_equal, "ne")
less: Ufunc = _Comparison(np.less, "lt")
less_equal: Ufunc = _Comparison(np.less_equal, "le")
greater: Ufunc = _Comparison(np.greater, "gt")
greater_equal: Ufunc = _Comparison(np.greater_equal, "ge")
logical_and = Ufunc(np.logical_and, _on_truths("land"))
logical_or = Ufunc(np.logical_or, _on_truths("lor"))
logical_xor = Ufunc(np.logical_xor, _on_truths("lxor"))
logical_not = Ufunc(np.logical_not, _on_truths("lnot"))
bitwise_and = Ufunc(np.bitwise_and, "band")
bitwise_or = Ufunc(np.bitwise_or, "bor")
bitwise_xor = Ufunc(np.bitwise_xor, "bxor")
invert = Ufunc(np.invert, "bnot")
left_shift = Ufunc(np.left_shift, _forms.left_shift)
right_shift = Ufunc(np.right_shift, _forms.right_shift)


def dispatch(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """For NumPy's own call on an Array. What clvsip lacks, NumPy computes from the values."""
    outs = options.get("out", ())
    is_plain = method == "__call__" and options.keys() <= {"out", "dtype"}
    if is_plain and ufunc.__name__ in UFUNCS and all(isinstance(x, Array) for x in outs):
        out = outs[0] if outs else None
        return UFUNCS[ufunc.__name__](*inputs, out=out, dtype=options.get("dtype"))
    if ufunc is np.matmul and is_plain and not options:
        return asarray(inputs[0]) @ inputs[1]
    # NumPy would write to a copy.
    if any(isinstance(x, Array) for x in (inputs[:1] if method == "at" else outs)):
        return NotImplemented

    def plain(x: Any) -> Any:
        return np.asarray(x) if isinstance(x, Array) else x

    return getattr(ufunc, method)(*map(plain, inputs), **{k: plain(v) for k, v in options.items()})


def where(condition: ArrayLike, x: ArrayLike, y: ArrayLike) -> Array:
    """`x` where the condition holds, and `y` elsewhere."""
    choices = [_operand(x), _operand(y)]
    dtype = np.result_type(*(a.dtype if isinstance(a, Array) else a for a in choices))
    type_of(dtype)
    terms = [_term(a, dtype) for a in choices]
    return Array(_core.select(asarray(condition)._term(), *terms).evaluate())


def clip(a: ArrayLike, a_min: ArrayLike | None = None, a_max: ArrayLike | None = None) -> Array:
    """The values, kept within those limits that are given."""
    result = asarray(a)
    if result.dtype.kind in "iu":
        # A Python int that the dtype cannot hold limits nothing.
        limits = np.iinfo(result.dtype)
        a_min = None if type(a_min) is int and a_min <= limits.min else a_min
        a_max = None if type(a_max) is int and a_max >= limits.max else a_max
    result = result.copy() if a_min is None else maximum(result, a_min)
    return result if a_max is None else minimum(result, a_max)


def round(a: ArrayLike, decimals: int = 0) -> Array:
    """To that many decimals, with halves to the even neighbour."""
    a = asarray(a)
    if decimals >= 0 and a.dtype.kind in "iu":
        return a.copy()
    if decimals == 0:
        return rint(a)
    scale = 10.0 ** abs(decimals)
    rounded = rint(a * scale) / scale if decimals > 0 else rint(a / scale) * scale
    return rounded.astype(a.dtype, copy=False)


def angle(z: ArrayLike, deg: bool = False) -> Array:
    """The phase, in radians or degrees."""
    z = asarray(z)
    radians = Array(Function("arg")(z._term()).evaluate())
    return radians * (180 / np.pi) if deg else radians


def real(a: ArrayLike) -> Array:
    """A view of the real parts."""
    return asarray(a).real


def imag(a: ArrayLike) -> Array:
    """A view of the imaginary parts."""
    return asarray(a).imag
