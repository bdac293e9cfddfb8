"""Arrays to and from whatever speaks DLPack, on the host or on CUDA's GPU."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _core
from ._array import Array
from ._dtypes import DTYPES
from ._exchange import asarray, can_borrow

Device = tuple[int, int]
_HOST: Device = (1, 0)
_CUDA = 2
_LEGACY_STREAM = 1
# CUDA shares no less memory than this, so a smaller array moves on to a buffer of its own.
_GRANULE = 2 << 20


def _cuda_device() -> Device | None:
    """The GPU that this thread works on, if CUDA can share its memory."""
    chosen = _core.chosen_device()
    if not chosen or "NVIDIA" not in chosen.platform:
        return None
    try:
        return _CUDA, _core.cuda_device()
    except RuntimeError:
        return None


def device_of(x: Array) -> Device:
    return _HOST if x._is_borrowed else _cuda_device() or _HOST


def export(
    x: Array,
    *,
    stream: Any = None,
    dl_device: Device | None = None,
    copy: bool | None = None,
    **options: Any,
) -> Any:
    # NumPy never asks for the device, and is the one that names no stream.
    wanted = tuple(dl_device) if dl_device else _HOST if stream is None else device_of(x)
    if wanted == _HOST:
        shares = not copy and x._is_writable
        return x.__array__(copy=not shares).__dlpack__(**options)
    if wanted != _cuda_device():
        raise BufferError(f"clvsip cannot give an array to the DLPack device {wanted}")
    if copy is False:
        raise BufferError("an array needs a copy to reach CUDA")
    return _core.to_cuda(x._view)


def from_dlpack(x: Any, *, copy: bool | None = None) -> Array:
    """An Array from anything that speaks DLPack, such as a PyTorch tensor or a CuPy array.

    It shares memory that is on the host, unless `copy` is true. CUDA's memory is copied within the
    GPU, and that of any other device by way of the host.
    """
    if isinstance(x, Array):
        return asarray(x, copy=copy)
    device = tuple(x.__dlpack_device__())
    if device[0] == _HOST[0]:
        values = np.from_dlpack(x)
        return asarray(values, copy=copy if copy is not None or not can_borrow(values) else False)
    if copy is False:
        raise BufferError("an array on a device needs a copy to reach clvsip")
    if device[0] != _CUDA or device != _cuda_device():
        return asarray(np.from_dlpack(x, device="cpu", copy=True), copy=True)
    result = Array(
        _core.from_cuda(x.__dlpack__(stream=_LEGACY_STREAM), list(DTYPES)), is_scalar=False
    )
    return result if result.nbytes >= _GRANULE and _is_packed(result._view) else result.copy()


def _is_packed(view: _core.View) -> bool:
    """Whether the elements have no gaps and no overlap, in some order of the axes."""
    count = 1
    for stride, size in sorted(zip(map(abs, view.strides), view.shape, strict=True)):
        if size > 1 and stride != count:
            return False
        count *= size
    return True
