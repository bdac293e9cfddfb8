"""The hand-off with PyTorch and CuPy, on a GPU that CUDA and OpenCL both see."""

import numpy as np
import pytest
from support import DTYPES, check, noise

import clvsip

if clvsip.zeros(1).__dlpack_device__()[0] != 2:
    pytest.skip("clvsip works on no GPU that CUDA can share", allow_module_level=True)
torch = pytest.importorskip("torch")
cupy = pytest.importorskip("cupy")

rng = np.random.default_rng(5)
LONG = 1 << 25


def bytes_moved():
    clvsip.sync()
    return clvsip.stats().bytes_to_device + clvsip.stats().bytes_to_host


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_dtype_goes_there_and_back(dtype):
    a = noise(rng, (3, 5), dtype)
    x = clvsip.from_dlpack(cupy.asarray(a))
    check(x, a, eps=0)
    back = cupy.from_dlpack(x)
    assert back.dtype == a.dtype
    np.testing.assert_array_equal(back.get(), a)


@pytest.mark.parametrize(
    "part",
    [lambda a: a.T, lambda a: a[1:, ::3], lambda a: a[2, 3, ...], lambda a: a[:0], lambda a: a[3]],
)
def test_any_layout_goes_there_and_back(part):
    a = noise(rng, (6, 7))
    check(clvsip.from_dlpack(part(torch.from_numpy(a).cuda())), part(a), eps=0)
    back = torch.from_dlpack(part(clvsip.asarray(a)))
    assert back.is_cuda
    np.testing.assert_array_equal(back.cpu(), part(a))


def test_the_rows_of_an_expanded_tensor_become_independent():
    x = clvsip.from_dlpack(torch.ones(1 << 20, device="cuda").expand(3, -1))
    x[0] = 2
    check(x[:, -1], [2, 1, 1], dtype="float32")


def test_a_chain_between_tensors_moves_nothing_over_the_bus():
    t = torch.randn(256, 4096, dtype=torch.complex64, device="cuda")

    def power():
        return torch.from_dlpack(abs(clvsip.fft.fft(clvsip.from_dlpack(t))) ** 2)

    power()  # it uploads the twiddles
    before, launches = bytes_moved(), clvsip.stats().kernel_launches
    for _ in range(5):
        result = power()
    assert bytes_moved() == before
    assert clvsip.stats().kernel_launches >= launches + 5
    torch.testing.assert_close(result, torch.fft.fft(t).abs() ** 2, rtol=1e-4, atol=0.1)


@pytest.mark.parametrize("own_stream", [False, True])
def test_an_import_takes_the_values_between_earlier_and_later_cuda_work(own_stream):
    t = torch.zeros(LONG, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream() if own_stream else None):
        for level in range(1, 6):
            torch.cuda._sleep(20_000_000)
            t.fill_(level)
            x = clvsip.from_dlpack(t)
            t.fill_(-1)
            assert (float(x.min()), float(x.max())) == (level, level)


@pytest.mark.parametrize("own_stream", [False, True])
def test_an_export_is_complete_and_outlives_its_tensor_until_cuda_has_read_it(own_stream):
    with clvsip.backend("opencl"), torch.cuda.stream(torch.cuda.Stream() if own_stream else None):
        x = clvsip.zeros(LONG, np.float32)
        ends = []
        for _ in range(5):
            for _ in range(50):
                x += 1
                clvsip.flush()
            t = torch.from_dlpack(x)
            ends.append(t[-1].clone())
            torch.cuda._sleep(100_000_000)
            ends.append(t.max())
            del t
        assert [float(end) for end in ends] == [50 * (n // 2 + 1) for n in range(10)]


def test_numpy_still_gets_the_host_and_sharing_with_cuda_is_refused():
    x = clvsip.arange(4)
    np.testing.assert_array_equal(np.from_dlpack(x), range(4))
    with pytest.raises(BufferError, match="copy"):
        x.__dlpack__(stream=1, copy=False)
    with pytest.raises(BufferError, match="copy"):
        clvsip.from_dlpack(cupy.arange(4), copy=False)
    with pytest.raises(TypeError, match="dtype"):
        clvsip.from_dlpack(cupy.ones(4, "float16"))
    with clvsip.backend("cpu"):
        check(clvsip.from_dlpack(cupy.arange(4)), np.arange(4))
