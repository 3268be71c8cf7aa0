"""Stream order, lifetimes and graphs. All of these need a GPU."""

from typing import Any

import numpy as np
import pytest
from conftest import with_gpu
from support import CALLS, assert_same, noise

import rnpp

# About half a second.
CYCLES = 10**9
SHAPE = (170, 180)

each_function = pytest.mark.parametrize("name", CALLS)


def occupy_cupy_stream(cupy: Any) -> None:
    body = f"for (long long start = clock64(); clock64() - start < {CYCLES};);"
    cupy.RawKernel(f'extern "C" __global__ void spin() {{ {body} }}', "spin")((1,), (1,), ())


@each_function
def test_torch_runs_in_order_without_waiting(torch: Any, name: str) -> None:
    dtype, call = CALLS[name]
    values = noise(SHAPE, dtype)
    later = torch.from_numpy(values).cuda()
    image, stream = torch.zeros_like(later), torch.cuda.Stream()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        # A kernel's first use may wait.
        call(image)
        torch.cuda._sleep(CYCLES)
        image.copy_(later)
        results = call(image)
        assert not stream.query()
        assert_same([it.cpu().numpy() for it in results], call(values))


@each_function
def test_cupy_runs_in_order_without_waiting(cupy: Any, name: str) -> None:
    dtype, call = CALLS[name]
    values = noise(SHAPE, dtype)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        later = cupy.array(values)
        image = cupy.zeros_like(later)
        call(image)
        occupy_cupy_stream(cupy)
        cupy.copyto(image, later)
        results = call(image)
        assert not stream.done
        assert_same([it.get() for it in results], call(values))


@pytest.mark.parametrize("is_borrowed", [False, True])
def test_torch_input_outlives_its_last_reference(torch: Any, is_borrowed: bool) -> None:
    image, stream = torch.ones(1 << 20, device="cuda"), torch.cuda.Stream()
    if is_borrowed:
        image = torch.from_dlpack(image)
    rnpp.norm(image, "l1")
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        torch.cuda._sleep(CYCLES)
        total = rnpp.norm(image, "l1")
    del image
    others = [torch.zeros(1 << 20, device="cuda") for _ in range(32)]
    torch.cuda.synchronize()
    assert total.item() == 1 << 20
    assert not any(it.any() for it in others)


def test_cupy_input_outlives_its_last_reference(cupy: Any) -> None:
    cupy.get_default_memory_pool().free_all_blocks()
    image = cupy.ones(1 << 20, np.float32)
    rnpp.norm(image, "l1")
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        occupy_cupy_stream(cupy)
        total = rnpp.norm(image, "l1")
    del image
    others = [cupy.zeros(1 << 20, np.float32) for _ in range(32)]
    stream.synchronize()
    assert total.item() == 1 << 20
    assert not any(it.any() for it in others)


@each_function
def test_torch_graph(torch: Any, name: str) -> None:
    dtype, call = CALLS[name]
    image, graph = torch.from_numpy(noise(SHAPE, dtype)).cuda(), torch.cuda.CUDAGraph()
    call(image)
    with torch.cuda.graph(graph):
        results = call(image)
    for seed in (1, 2):
        values = noise(SHAPE, dtype, seed)
        image.copy_(torch.from_numpy(values))
        graph.replay()
        assert_same([it.cpu().numpy() for it in results], call(values))


@each_function
def test_cupy_graph(cupy: Any, name: str) -> None:
    dtype, call = CALLS[name]
    with cupy.cuda.Stream(non_blocking=True) as stream:
        image = cupy.array(noise(SHAPE, dtype))
        call(image)
        stream.begin_capture()
        results = call(image)
        graph = stream.end_capture()
        for seed in (1, 2):
            values = noise(SHAPE, dtype, seed)
            image.set(values)
            graph.launch(stream)
            assert_same([it.get() for it in results], call(values))


def test_cupy_graph_keeps_the_copy_of_an_input(cupy: Any) -> None:
    with cupy.cuda.Stream(non_blocking=True) as stream:
        image = cupy.ones(2000, np.float32)
        rnpp.norm(image[::2], "l1")
        stream.begin_capture()
        total = rnpp.norm(image[::2], "l1")
        graph = stream.end_capture()
        others = [cupy.zeros(1000, np.float32) for _ in range(8)]
        graph.launch(stream)
        assert total.item() == 1000
        assert not any(it.any() for it in others)


def test_jax_is_ordered_before_and_after() -> None:
    jax = with_gpu("jax")
    count = 100_000
    slow = jax.jit(lambda it: jax.lax.fori_loop(0, count, lambda _, x: x + 1, it))
    for start in range(3):
        image = slow(jax.numpy.full((1000, 1000), start, np.float32))
        assert float(rnpp.min_max(image)[0] + 1) == start + count + 1


def test_two_libraries_on_one_gpu(torch: Any, cupy: Any) -> None:
    values = noise(SHAPE, "uint8")
    image = torch.from_numpy(values).cuda()
    rnpp.psnr(image, image)
    with cupy.cuda.Stream(non_blocking=True):
        later = cupy.array(values)
        other = cupy.zeros_like(later)
        occupy_cupy_stream(cupy)
        cupy.copyto(other, later)
        assert rnpp.psnr(image, other).item() == np.inf


def test_two_gpus(torch: Any) -> None:
    if torch.cuda.device_count() < 2:
        pytest.skip("there is only one GPU")
    first, second = (torch.ones(20, 20, device=f"cuda:{index}") for index in range(2))
    total = rnpp.norm(second, "l1")
    assert (total.item(), total.device, torch.cuda.current_device()) == (400, second.device, 0)
    with pytest.raises(ValueError, match="on GPU 1, but the first array is on GPU 0"):
        rnpp.psnr(first, second, data_range=1)
