"""What is shared with NumPy, what is fused, and what other threads may do meanwhile."""

import gc
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import check, noise

import clvsip


@pytest.mark.parametrize("copy", [None, False])
@pytest.mark.parametrize("is_frozen", [False, True])
def test_a_later_change_in_numpy_leaves_a_result_alone(backend, copy, is_frozen):
    a = np.arange(1000, dtype=np.float32)
    a.flags.writeable = not is_frozen
    y = clvsip.asarray(a, copy=copy) * 2
    a.flags.writeable = True
    a[:] = -1
    check(y, np.arange(0, 2000, 2), dtype=np.float32)


def test_shared_memory_shows_each_side_the_other(backend):
    a = np.zeros((4, 6), np.float32)
    x = clvsip.asarray(a[::-1, 1::2], copy=False)
    x += 1
    assert a.tolist() == [[0, 1] * 3] * 4
    a[0] = 5
    check(x + 1, a[::-1, 1::2] + 1)

    y = clvsip.zeros(5, np.float32)
    b = np.from_dlpack(y)
    y += 1
    b[0] = 7
    y += 1
    assert b.tolist() == y.tolist() == [8, 2, 2, 2, 2]
    del x, y
    gc.collect()
    assert b.sum() == 16


def test_two_arrays_over_the_same_memory_may_overlap(backend):
    a = np.arange(100_000, dtype=np.float32)
    expected = np.append(0, a[1:] + a[:-1])
    later = clvsip.from_dlpack(a[1:])
    later += clvsip.from_dlpack(a[:-1])
    np.testing.assert_array_equal(a, expected)

    x = clvsip.arange(100_000, dtype=np.float32)
    x[1:] += clvsip.from_dlpack(np.from_dlpack(x[:-1]))
    check(x, expected, eps=0, dtype=np.float32)


def test_memory_that_cannot_change_is_not_copied(on_cpu, tmp_path):
    np.save(tmp_path / "a.npy", np.arange(6.0))
    for a in (np.frombuffer(bytes(range(8)), np.uint8), np.load(tmp_path / "a.npy", mmap_mode="r")):
        x = clvsip.asarray(a)
        assert np.shares_memory(np.asarray(x, copy=False), a)
        check(x + 1, a + 1)


def test_an_unpickled_array_is_copied_though_it_lies_in_bytes(on_cpu):
    a = pickle.loads(pickle.dumps(np.ones(1 << 16), 4))
    x = clvsip.asarray(a)
    a[:] = 5
    assert x[0] == 1


def test_choices_of_backend_may_end_in_any_order(on_cpu):
    first, second = clvsip.backend("opencl"), clvsip.backend("opencl")
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert clvsip.chosen_device() is not None
    second.__exit__(None, None, None)
    assert clvsip.chosen_device() is None


def test_odd_layouts_are_copied(on_cpu):
    swapped = np.arange(4, dtype=">i4")
    unaligned = np.frombuffer(bytearray(17), np.float32, offset=1)
    for a in (swapped, unaligned):
        np.testing.assert_array_equal(clvsip.asarray(a), a)
        with pytest.raises(ValueError, match="copy"):
            clvsip.asarray(a, copy=False)


def test_numpy_gets_a_copy_by_default(on_cpu):
    x = clvsip.ones(3)
    a = np.asarray(x)
    x += 1
    a[0] = 9
    assert (a.tolist(), x.tolist()) == ([9, 1, 1], [2, 2, 2])


def test_pulse_compression_is_one_kernel_with_no_temporaries(backend):
    rng = np.random.default_rng(1)
    a, b = noise(rng, (64, 256), "complex64"), noise(rng, 256, "complex64")
    x, h = clvsip.asarray(a), clvsip.asarray(b)
    clvsip.fft.fft(x * h).sum().item()
    before = clvsip.stats()
    y = abs(clvsip.fft.ifft(clvsip.fft.fft(x) * h)) ** 2
    clvsip.sync()
    after = clvsip.stats()
    assert after.kernel_launches - before.kernel_launches == (backend == "opencl")
    assert after.device_allocations - before.device_allocations <= 1
    check(y, abs(np.fft.ifft(np.fft.fft(a) * b)) ** 2)


def test_threads_share_arrays(backend):
    x = clvsip.zeros((4, 1000), np.float32)

    def fill(row):
        with clvsip.backend(backend):
            for _ in range(20):
                x[row] += row
            return x[row] * 2

    with ThreadPoolExecutor(4) as pool:
        rows = list(pool.map(fill, range(4)))
    check(clvsip.stack(rows), np.repeat([[0], [40], [80], [120]], 1000, 1), dtype=np.float32)


def test_a_wait_lets_other_threads_run(on_cpu):
    y = clvsip.sin(clvsip.arange(1e6))
    is_waiting, saw_wait, has_started = False, [], threading.Lock()

    def watch():
        with has_started:
            saw_wait.append(is_waiting)

    # With this, the watcher can run only where the GIL is given up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with has_started:
            watcher = threading.Thread(target=watch)
            watcher.start()
        is_waiting = True
        for _ in range(1000):
            if not saw_wait:
                np.asarray(y.sum())
        is_waiting = False
        watcher.join()
    finally:
        sys.setswitchinterval(interval)
    assert saw_wait == [True]


def test_a_program_ends_quietly_with_work_pending_and_a_daemon_at_work():
    program = """
import threading, clvsip, numpy

def work():
    while True:
        float(abs(clvsip.fft.fft(clvsip.ones((16, 256), "complex64"))).sum())
        has_worked.set()

has_worked = threading.Event()
threading.Thread(target=work, daemon=True).start()
has_worked.wait()
pending = clvsip.asarray(numpy.ones(9), copy=False) + 2
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert result.stdout + result.stderr == b""
