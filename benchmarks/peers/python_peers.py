"""Runs a Python library for `versus`, which chooses the batches and checks the results.

Each message is a line of JSON. A request names a method of Server and gives its arguments, and the
sizes of the arrays that follow it. A reply has a "result" or an "error". The first reply comes
unasked, with the library's version. tools/measure/ defines the answers.
"""

import json
import math
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any, Protocol

Array = Any  # of any of the libraries, on the GPU
Step = Callable[[Array], Array]
Methods = dict[str, Step]  # each takes the problem's first input
Size = tuple[int, int]

# As in tools/measure/problem.hpp.
BINS = 256
WINDOW = (5, 13)
GUARD = (3, 5)
REACH = (WINDOW[0] // 2, WINDOW[1] // 2)
TRAINING = ((WINDOW[0] - GUARD[0]) // 2, (WINDOW[1] - GUARD[1]) // 2)
CELL_WEIGHT = 2 / (math.prod(WINDOW) - math.prod(GUARD))


def inside_training(cells: Array) -> Array:
    return cells[..., TRAINING[0] : -TRAINING[0], TRAINING[1] : -TRAINING[1]]


def by_boxes(wrap: Step, box: Callable[[Array, Size], Array], power: Array) -> Array:
    cells = wrap(power)
    return (box(cells, WINDOW) - box(inside_training(cells), GUARD)) * CELL_WEIGHT


def shifted_box(cells: Array, size: Size) -> Array:
    """Sums of slices, which a compiler fuses."""
    rows, columns = cells.shape[1] - size[0] + 1, cells.shape[2] - size[1] + 1
    down: Array = sum(cells[:, i : i + rows] for i in range(size[0]))
    return sum(down[..., i : i + columns] for i in range(size[1]))


def chain(fft: Any, inputs: list[Array], powers: Methods, thresholds: Methods) -> Methods:
    """Each order of the transforms, with each way to find the power and the threshold."""
    frame, replica, window = inputs
    taper = window[:, None] + 0j
    # With the inverse transform's scale.
    spectrum = fft.fft(replica, frame.shape[2]).conj() / frame.shape[2]
    weights = taper * spectrum

    def by_axes(x: Array) -> Array:
        return fft.fft(fft.ifft(fft.fft(x) * weights, norm="forward"), None, 1)

    def by_planes(x: Array) -> Array:
        return fft.ifft(fft.fft2(x * taper) * spectrum, norm="forward")

    def detector(transform: Step, power_of: Step, threshold_of: Step) -> Step:
        def detect(x: Array) -> Array:
            power = power_of(transform(x))
            return power > threshold_of(power)

        return detect

    orders = {"fft": by_axes, "fft2": by_planes}
    return {
        f"{o}, {p}, {t}": detector(orders[o], powers[p], thresholds[t])
        for o, p, t in product(orders, powers, thresholds)
    }


class Library(Protocol):
    version: str

    def load(self, values: Any) -> Array:
        """Copies a NumPy array to the GPU."""

    def methods(self, operation: str, inputs: list[Array]) -> Methods:
        """The ways that a user might try."""

    def wait(self, output: Array) -> None: ...


class PyTorch:
    def __init__(self) -> None:
        import torch

        torch.cuda.init()
        torch.backends.cudnn.benchmark = True
        self.torch, self.functional = torch, torch.nn.functional
        self.version = str(torch.__version__)

    def load(self, values: Any) -> Array:
        return self.torch.from_numpy(values).cuda()

    def methods(self, operation: str, inputs: list[Array]) -> Methods:
        match operation:
            case "cumsum":
                return {"cumsum": lambda x: x.cumsum(0)}
            case "histogram":
                return {"histc": lambda x: x.histc(BINS, -1, 1)}
            case "sort":
                return {"sort": lambda x: x.sort().values}
            case "cholesky":
                return self.cholesky(inputs[1].reshape(len(inputs[0]), -1, 1))
            case "eigh":
                return {"eigh": lambda a: self.torch.linalg.eigh(a).eigenvalues}
            case "svdvals":
                return {"svdvals": self.torch.linalg.svdvals}
            case "inv":
                return {"inv_ex": lambda a: self.torch.linalg.inv_ex(a).inverse}
            case "chain":
                return self.chain(inputs)
        return {}

    def cholesky(self, b: Array) -> Methods:
        # The _ex forms leave their flags on the GPU, and do not wait.
        linalg = self.torch.linalg

        def by_triangles(a: Array) -> Array:
            lower = linalg.cholesky_ex(a).L
            y = linalg.solve_triangular(lower, b, upper=False)
            return linalg.solve_triangular(lower.mH, y, upper=True)

        return {
            "cholesky_solve": lambda a: self.torch.cholesky_solve(b, linalg.cholesky_ex(a).L),
            "solve_triangular": by_triangles,
            "solve_ex": lambda a: linalg.solve_ex(a, b).result,
        }

    def wrap(self, power: Array) -> Array:
        return self.functional.pad(power, (REACH[1], REACH[1], REACH[0], REACH[0]), "circular")

    def chain(self, inputs: list[Array]) -> Methods:
        channels = len(inputs[0])
        kernel = inputs[2].new_full((channels, 1, *WINDOW), CELL_WEIGHT)
        inside_training(kernel)[...] = 0
        pool = partial(self.functional.avg_pool2d, stride=1, divisor_override=1)
        powers: Methods = {"addcmul": lambda z: z.real.square().addcmul_(z.imag, z.imag)}
        thresholds: Methods = {
            "conv2d": lambda p: self.functional.conv2d(self.wrap(p), kernel, groups=channels),
            "avg_pool2d": partial(by_boxes, self.wrap, pool),
        }
        return chain(self.torch.fft, inputs, powers, thresholds)

    def wait(self, output: Array) -> None:
        self.torch.cuda.synchronize()


class TorchCompile(PyTorch):
    def methods(self, operation: str, inputs: list[Array]) -> Methods:
        if operation != "chain":
            return {}
        self.torch.compiler.reset()

        def power(z: Array) -> Array:
            parts = self.torch.view_as_real(z)  # the compiler fuses nothing that is complex
            return parts[..., 0] ** 2 + parts[..., 1] ** 2

        thresholds: Methods = {"slices": partial(by_boxes, self.wrap, shifted_box)}
        methods = chain(self.torch.fft, inputs, {"squares": power}, thresholds)
        return {name: self.in_cuda_graphs(step) for name, step in methods.items()}

    def in_cuda_graphs(self, step: Step) -> Step:
        """With a graph for each input, which mode="reduce-overhead" would copy in each call."""
        compiled = self.torch.compile(step, dynamic=False, fullgraph=True)
        graphs: dict[int, tuple[Any, Array]] = {}

        def replay(x: Array) -> Array:
            if x.data_ptr() not in graphs:
                compiled(x)
                with self.torch.cuda.graph(graph := self.torch.cuda.CUDAGraph()):
                    graphs[x.data_ptr()] = graph, compiled(x)
            graph, output = graphs[x.data_ptr()]
            graph.replay()
            return output

        return replay


class Jax:
    def __init__(self) -> None:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # the other peers need memory too
        import jax

        self.jax, self.gpu = jax, jax.devices("gpu")[0]
        self.version = str(jax.__version__)

    def load(self, values: Any) -> Array:
        return self.jax.device_put(values, self.gpu)

    def methods(self, operation: str, inputs: list[Array]) -> Methods:
        if operation != "chain":
            return {}
        lax, numpy = self.jax.lax, self.jax.numpy
        wrap = partial(numpy.pad, pad_width=[(n, n) for n in (0, *REACH)], mode="wrap")

        def window_box(cells: Array, size: Size) -> Array:
            for extent in (1, size[0], 1), (1, 1, size[1]):
                cells = lax.reduce_window(cells, 0.0, lax.add, extent, (1, 1, 1), "VALID")
            return cells

        thresholds: Methods = {
            "slices": partial(by_boxes, wrap, shifted_box),
            "reduce_window": partial(by_boxes, wrap, window_box),
        }
        methods = chain(numpy.fft, inputs, {"squares": lambda z: z.real**2 + z.imag**2}, thresholds)
        return {name: self.jax.jit(step) for name, step in methods.items()}

    def wait(self, output: Array) -> None:
        output.block_until_ready()


class CuPy:
    def __init__(self) -> None:
        import cupy
        from cupyx import lapack
        from cupyx.scipy import ndimage, signal

        self.cupy, self.lapack, self.ndimage, self.signal = cupy, lapack, ndimage, signal
        self.version = str(cupy.__version__)
        self.wait(None)

    def load(self, values: Any) -> Array:
        return self.cupy.asarray(values)

    def methods(self, operation: str, inputs: list[Array]) -> Methods:
        match operation:
            case "cumsum" | "sort":
                return {operation: getattr(self.cupy, operation)}
            case "histogram":
                return {"histogram": lambda x: self.cupy.histogram(x, BINS, (-1, 1))[0]}
            case "fir":
                return self.fir(inputs[1])
            case "iir":
                return {"sosfilt": partial(self.signal.sosfilt, inputs[1].reshape(-1, 6))}
            case "convolution":
                return self.convolution(inputs[1].reshape(math.isqrt(inputs[1].size), -1))
            case "gaussian":
                blur = partial(self.ndimage.gaussian_filter, sigma=inputs[1].item(), mode="mirror")
                return {"gaussian_filter": blur}
            case "cholesky":
                b = inputs[1].reshape(len(inputs[0]), -1, 1)
                return {
                    "posv": lambda a: self.lapack.posv(a, b),
                    "solve": lambda a: self.cupy.linalg.solve(a, b),
                }
            case "eigh":
                return {"eigh": lambda a: self.cupy.linalg.eigh(a)[0]}
            case "svdvals":
                return {"svd": partial(self.cupy.linalg.svd, compute_uv=False)}
            case "inv":
                return {"inv": self.cupy.linalg.inv}
            case "chain":
                return self.chain(inputs)
        return {}

    def fir(self, taps: Array) -> Methods:
        # A full convolution starts with the filter's output, and the rest is never read.
        return {
            "convolve": lambda x: self.cupy.convolve(x, taps),
            "convolve1d": partial(
                self.ndimage.convolve1d, weights=taps, mode="constant", origin=-(taps.size // 2)
            ),
            "direct": lambda x: self.signal.convolve(x, taps, method="direct"),
            "upfirdn": lambda x: self.signal.upfirdn(taps, x),
            "fftconvolve": lambda x: self.signal.fftconvolve(x, taps),
            "oaconvolve": lambda x: self.signal.oaconvolve(x, taps),
        }

    def convolution(self, kernel: Array) -> Methods:
        return {
            "ndimage.convolve": lambda x: self.ndimage.convolve(x, kernel, mode="constant"),
            "convolve2d": lambda x: self.signal.convolve2d(x, kernel, mode="same"),
            "fftconvolve": lambda x: self.signal.fftconvolve(x, kernel, mode="same"),
        }

    def chain(self, inputs: list[Array]) -> Methods:
        kernel = self.cupy.full((1, *WINDOW), CELL_WEIGHT, self.cupy.float32)
        inside_training(kernel)[...] = 0
        power = self.cupy.ElementwiseKernel(
            "complex64 z", "float32 p", "p = z.real() * z.real() + z.imag() * z.imag()", "power"
        )
        threshold = partial(self.ndimage.correlate, weights=kernel, mode="wrap")
        return chain(self.cupy.fft, inputs, {"ElementwiseKernel": power}, {"correlate": threshold})

    def wait(self, output: Array) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()


LIBRARIES: dict[str, Callable[[], Library]]
LIBRARIES = {"PyTorch": PyTorch, "torch.compile": TorchCompile, "JAX": Jax, "CuPy": CuPy}


class Server:
    def start(self, name: str) -> str:
        self.library = LIBRARIES[name]()
        return self.library.version

    def pose(self, operation: str, shape: list[int], *arrays: bytearray) -> list[str]:
        import numpy

        values = [numpy.frombuffer(array, "float32") for array in arrays]
        if operation in ("cholesky", "eigh", "svdvals", "inv", "chain"):
            values[:2] = (floats.view("complex64") for floats in values[:2])
            values[0] = values[0].reshape(shape)
        else:
            values[0] = values[0].reshape(shape).squeeze()
        if operation == "chain":
            values[2][1::2] *= -1  # which centres an even number of Doppler bins
        self.first = values[0]
        self.methods = self.library.methods(operation, list(map(self.library.load, values)))
        return list(self.methods)

    def choose(self, method: str, sets: int) -> None:
        self.call, self.last = self.methods[method], 0
        self.inputs = [self.library.load(self.first) for _ in range(sets)]
        # Each result is kept for a round, or the library's pool would reuse its memory at once.
        self.outputs: list[Array] = [None] * sets

    def batch(self, calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            self.last = (self.last + 1) % len(self.inputs)
            self.outputs[self.last] = self.call(self.inputs[self.last])
        self.library.wait(self.outputs[self.last])
        return time.perf_counter() - start

    def read(self, positions: list[int]) -> list[tuple[float, float]]:
        import numpy

        sample = self.outputs[self.last].ravel()[self.library.load(numpy.array(positions))]
        return [(value.real, value.imag) for value in map(complex, sample.tolist())]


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
    for line in sys.stdin.buffer:
        message = json.loads(line)
        arrays = [bytearray(sys.stdin.buffer.read(size)) for size in message["bytes"]]
        action = partial(getattr(server, message["request"]), *message["arguments"], *arrays)
        print(reply_to(action), file=replies)


if __name__ == "__main__":
    main()
