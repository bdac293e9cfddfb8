import pytest

import clvsip

pytest.register_assert_rewrite("support")


@pytest.fixture(params=["cpu", "opencl"])
def backend(request):
    """Runs a test on each backend, and proves that this was the one that ran."""
    if request.param == "opencl" and not clvsip.devices():
        pytest.skip("there is no OpenCL device")
    with clvsip.backend(request.param):
        before = clvsip.stats()
        yield request.param
        clvsip.sync()
        after = clvsip.stats()
    assert (after.kernel_launches > before.kernel_launches) == (request.param == "opencl")
    assert after.fallbacks == before.fallbacks


@pytest.fixture
def on_cpu():
    """For what Python alone decides."""
    with clvsip.backend("cpu"):
        yield
