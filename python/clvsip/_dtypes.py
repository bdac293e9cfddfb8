"""The dtypes that an array may have, and the library's names for them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from . import _core

DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[int, ...]
ShapeLike: TypeAlias = int | Sequence[int]
Axes: TypeAlias = int | Sequence[int] | None

DTYPES: dict[_core.Type, DType] = {each: np.dtype(each.name) for each in _core.Type}
_TYPES = {dtype: each for each, dtype in DTYPES.items()}


def type_of(dtype: DTypeLike) -> _core.Type:
    try:
        return _TYPES[np.dtype(dtype).newbyteorder("=")]
    except KeyError:
        names = ", ".join(each.name for each in _core.Type)
        raise TypeError(f"clvsip has no dtype {np.dtype(dtype)}; it has {names}") from None


def inexact(*dtypes: DTypeLike) -> DType:
    """The common dtype, where integers and bool count as float64."""
    common: DType = np.result_type(*dtypes)
    return common if common.kind in "fc" else np.dtype(np.float64)


def real_part(dtype: DType) -> DType:
    return np.dtype(dtype.char.lower()) if dtype.kind == "c" else dtype


def constant(value: Any, dtype: DType) -> _core.Term:
    return _core.constant(_TYPES[dtype], np.array(value, dtype).tobytes())
