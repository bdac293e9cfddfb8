"""Times the Python package beside CuPy and JAX, on an NVIDIA GPU, and prints a Markdown table."""

import statistics
import time
from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
from python_peers import GUARD, REACH, Array, CuPy, Jax, PyTorch, Step

import clvsip

SETS = 2
rng = np.random.default_rng(1)


def noise(*shape: int) -> Any:
    return (2 * rng.random((*shape, 2), np.float32) - 1).view(np.complex64)[..., 0]


def seconds(step: Step, inputs: list[Array], wait: Callable[[Array], None], calls: int) -> float:
    """The median of 7 batches. The calls take the inputs in turn, and keep a round of results."""
    outputs: list[Array] = [None] * len(inputs)
    turns = cycle(range(len(inputs)))
    times = []
    for _ in range(8):
        start = time.perf_counter()
        for _, n in zip(range(calls), turns, strict=False):
            outputs[n] = step(inputs[n])
        wait(outputs[n])
        times.append((time.perf_counter() - start) / calls)
    return statistics.median(times[1:])


def our_seconds(step: Step, inputs: list[Array], calls: int = 20) -> float:
    """Each call is flushed, so that it shares no work with the next."""

    def flushed(x: Array) -> Array:
        result = step(x)
        clvsip.flush()
        return result

    for x in 3 * inputs:
        flushed(x)
    before = clvsip.stats()
    time_taken = seconds(flushed, inputs, lambda _: clvsip.sync(), calls)
    after = clvsip.stats()
    if after.kernel_launches - before.kernel_launches < 8 * calls:
        raise RuntimeError("the work did not run on the device")
    if (after.bytes_to_device, after.bytes_to_host) != (
        before.bytes_to_device,
        before.bytes_to_host,
    ):
        raise RuntimeError("values crossed the bus")
    return time_taken


def report(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {1e6 * ours:.1f} | {peer} | {1e6 * theirs:.1f} | {theirs / ours:.2f} |")


def pulse_compression(cupy: CuPy, length: int) -> None:
    x, h = noise(2**25 // length, length), noise(length)

    def compress(fft: Any, spectrum: Array) -> Step:
        return lambda pulses: fft.ifft(fft.fft(pulses) * spectrum, norm="forward")

    ours, theirs = compress(clvsip.fft, clvsip.asarray(h)), compress(cupy.cupy.fft, cupy.load(h))
    inputs = [clvsip.asarray(x) for _ in range(SETS)]
    expected = compress(np.fft, h)(x[-1])
    np.testing.assert_allclose(ours(inputs[0])[-1], expected, atol=1e-5 * abs(expected).max())
    report(
        f"Pulse compression, 2^25 points in rows of {length}",
        our_seconds(ours, inputs),
        "CuPy",
        seconds(theirs, [cupy.load(x) for _ in range(SETS)], cupy.wait, 20),
    )


def radar_chain(jax: Jax, torch: PyTorch) -> None:
    frame, replica = noise(32, 256, 4096), noise(16)
    window = np.hanning(258)[1:-1].astype(np.float32)
    compress = clvsip.radar.PulseCompression(frame.shape, replica, circular=True)
    doppler = clvsip.radar.DopplerFilter(frame.shape, window)
    cfar = clvsip.radar.Cfar(
        frame.shape,
        guard=GUARD[1] // 2,
        train=REACH[1] - GUARD[1] // 2,
        doppler_guard=GUARD[0] // 2,
        doppler_train=REACH[0] - GUARD[0] // 2,
        threshold_db=10 * np.log10(2),
    )

    def detect(x: Array) -> Array:
        return cfar.hits(abs(doppler(compress(x))) ** 2)

    def between_tensors(x: Array) -> Array:
        return torch.torch.from_dlpack(detect(clvsip.from_dlpack(x)))

    centring = np.resize(np.array([1, -1], np.float32), len(window))
    methods = jax.methods("chain", [jax.load(a) for a in (frame, replica, window * centring)])
    inputs = [jax.load(frame) for _ in range(SETS)]
    theirs = min(seconds(step, inputs, jax.wait, 10) for step in methods.values())

    tensors = [torch.load(frame) for _ in range(SETS)]
    expected = np.asarray(next(iter(methods.values()))(inputs[0]))
    if np.mean(between_tensors(tensors[0]).cpu().numpy() != expected) > 1e-4:
        raise RuntimeError("the detections are not JAX's")
    work = "Pulse compression to CFAR, 32 x 256 x 4096"
    report(work, our_seconds(detect, [clvsip.asarray(frame) for _ in range(SETS)]), "JAX", theirs)
    report("The same, from tensor to tensor", our_seconds(between_tensors, tensors), "JAX", theirs)


def one_operator(cupy: CuPy) -> None:
    def add(x: Array) -> Array:
        return x + x

    values = np.ones(1024, np.float32)
    with clvsip.backend("opencl"):
        inputs = [clvsip.asarray(values)]
        ours = seconds(add, inputs, lambda _: clvsip.sync(), 2000)
    theirs = seconds(add, [cupy.load(values)], cupy.wait, 2000)
    report("`x + x` on 1024 values", ours, "CuPy", theirs)


def main() -> None:
    cupy, jax, torch = CuPy(), Jax(), PyTorch()
    print(f"{clvsip.chosen_device()}, CuPy {cupy.version}, JAX {jax.version}\n")
    print("| Work | clVSIP, µs | Peer | Peer, µs | Ratio |\n|---|--:|---|--:|--:|")
    for length in 256, 1024, 4096:
        pulse_compression(cupy, length)
    one_operator(cupy)
    radar_chain(jax, torch)


if __name__ == "__main__":
    main()
