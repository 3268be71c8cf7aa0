"""A test that takes `library` runs once for each array library and device.

Those that are absent are skipped. RNPP_TEST_GPU lists the libraries, such as torch,cupy,jax, whose
tests fail instead if they find no GPU.
"""

import importlib
import os
from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np
import pytest
from support import Library

# Otherwise JAX takes most of the GPU's memory from the other two.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def no_gpu(name: str, reason: object) -> NoReturn:
    if name in os.environ.get("RNPP_TEST_GPU", "").split(","):
        pytest.fail(f"RNPP_TEST_GPU lists {name}, which finds no GPU: {reason}")
    pytest.skip(f"{name} finds no GPU")


def with_gpu(name: str) -> Any:
    """The library's module, after it has made an array on a GPU."""
    try:
        module = importlib.import_module(name)
        if name == "jax":
            module.devices("cuda")
        else:
            module.zeros(1, **({"device": "cuda"} if name == "torch" else {}))
    except (ImportError, AssertionError, RuntimeError) as error:
        no_gpu(name, error)
    return module


@pytest.fixture
def torch() -> Any:
    return with_gpu("torch")


@pytest.fixture
def cupy() -> Any:
    return with_gpu("cupy")


@pytest.fixture(params=["numpy", "torch-cpu", "jax-cpu", "torch-cuda", "cupy-cuda", "jax-cuda"])
def library(request: pytest.FixtureRequest) -> Iterator[Library]:
    name, _, device = request.param.partition("-")
    module = with_gpu(name) if device == "cuda" else pytest.importorskip(name)
    if name == "numpy":
        yield Library(np.array, lambda it: isinstance(it, np.ndarray | np.generic), np.asarray)
    elif name == "torch":
        yield Library(
            lambda it: module.from_numpy(it.copy()).to(device),
            lambda it: isinstance(it, module.Tensor) and it.device.type == device,
            lambda it: it.cpu().numpy(),
        )
    elif name == "cupy":
        yield Library(module.array, lambda it: isinstance(it, module.ndarray), module.asnumpy)
    else:
        place = module.devices(device)[0]
        with module.enable_x64(True):
            yield Library(
                lambda it: module.device_put(it.copy(), place),
                lambda it: isinstance(it, module.Array) and it.devices() == {place},
                np.asarray,
            )
