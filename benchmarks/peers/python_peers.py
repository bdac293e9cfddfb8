"""Runs PyTorch or CuPy for `versus`, which chooses the batches and checks the results.

Each message is a line of JSON. A request names a method of Server and gives its arguments. A reply
has a "result" or an "error". The first reply comes unasked, with the library's version.
"""

import json
import math
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

Array = Any  # of either library, on the GPU
Methods = dict[str, Callable[[], Array]]


class Library(Protocol):
    version: str

    def load(self, file: str) -> Array:
        """Puts a file of float32 on the GPU."""

    def methods(self, operation: str, inputs: list[Array], rows: int, outputs: int) -> Methods:
        """The ways that a user might try. tools/measure/problem.cpp defines the answers."""

    def wait(self) -> None: ...


class PyTorch:
    def __init__(self) -> None:
        import torch

        torch.cuda.init()
        self.torch = torch
        self.version = str(torch.__version__)

    def load(self, file: str) -> Array:
        count = os.path.getsize(file) // 4
        return self.torch.from_file(file, size=count, dtype=self.torch.float32).cuda()

    def methods(self, operation: str, inputs: list[Array], rows: int, outputs: int) -> Methods:
        (x,) = inputs
        match operation:
            case "cumsum":
                return {"cumsum": partial(self.torch.cumsum, x, 0)}
            case "histogram":
                return {"histc": partial(self.torch.histc, x, outputs, -1, 1)}
        return {}

    def wait(self) -> None:
        self.torch.cuda.synchronize()


class CuPy:
    def __init__(self) -> None:
        import cupy
        from cupyx.scipy import ndimage, signal

        self.cupy, self.ndimage, self.signal = cupy, ndimage, signal
        self.version = str(cupy.__version__)
        self.wait()

    def load(self, file: str) -> Array:
        return self.cupy.fromfile(file, dtype=self.cupy.float32)

    def methods(self, operation: str, inputs: list[Array], rows: int, outputs: int) -> Methods:
        x = inputs[0]
        match operation:
            case "cumsum":
                return {"cumsum": partial(self.cupy.cumsum, x)}
            case "histogram":
                return {"histogram": lambda: self.cupy.histogram(x, outputs, (-1, 1))[0]}
            case "fir":
                return self.fir(x, inputs[1])
            case "iir":
                return {"sosfilt": partial(self.signal.sosfilt, inputs[1].reshape(-1, 6), x)}
            case "convolution":
                side = math.isqrt(inputs[1].size)
                return self.convolution(x.reshape(rows, -1), inputs[1].reshape(side, side))
        return {}

    def fir(self, x: Array, taps: Array) -> Methods:
        # A full convolution starts with the filter's output, and the rest is never read.
        return {
            "convolve": partial(self.cupy.convolve, x, taps),
            "convolve1d": partial(
                self.ndimage.convolve1d, x, taps, mode="constant", origin=-(taps.size // 2)
            ),
            "direct": partial(self.signal.convolve, x, taps, method="direct"),
            "upfirdn": partial(self.signal.upfirdn, taps, x),
            "fftconvolve": partial(self.signal.fftconvolve, x, taps),
            "oaconvolve": partial(self.signal.oaconvolve, x, taps),
        }

    def convolution(self, x: Array, kernel: Array) -> Methods:
        return {
            "ndimage.convolve": partial(self.ndimage.convolve, x, kernel, mode="constant"),
            "convolve2d": partial(self.signal.convolve2d, x, kernel, mode="same"),
            "fftconvolve": partial(self.signal.fftconvolve, x, kernel, mode="same"),
        }

    def wait(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()


class Server:
    def __init__(self) -> None:
        self.library: Library
        self.methods: Methods = {}
        self.output: Array = None

    def start(self, name: str) -> str:
        libraries: dict[str, Callable[[], Library]] = {"PyTorch": PyTorch, "CuPy": CuPy}
        self.library = libraries[name]()
        return self.library.version

    def pose(self, operation: str, rows: int, outputs: int, files: list[str]) -> list[str]:
        inputs = [self.library.load(file) for file in files]
        self.methods = self.library.methods(operation, inputs, rows, outputs)
        return list(self.methods)

    def batch(self, method: str, calls: int) -> float:
        call = self.methods[method]
        start = time.perf_counter()
        for _ in range(calls):
            self.output = call()
        self.library.wait()
        return time.perf_counter() - start

    def read(self, positions: list[int]) -> list[float]:
        return [float(value) for value in self.output.ravel()[positions].tolist()]


def reply_to(action: Callable[[], object]) -> str:
    try:
        return json.dumps({"result": action()}, allow_nan=False)
    except Exception as error:  # the next request may still succeed
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def main() -> None:
    # What the libraries print must not get among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    server = Server()
    print(reply_to(partial(server.start, sys.argv[1])), file=replies)
    for line in sys.stdin:
        message = json.loads(line)
        action = partial(getattr(server, message["request"]), **message["arguments"])
        print(reply_to(action), file=replies)


if __name__ == "__main__":
    main()
