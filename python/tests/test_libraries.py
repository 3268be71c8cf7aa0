"""What is particular to PyTorch and to JAX, on the host."""

from typing import Any

import numpy as np
import pytest
from support import Library, assert_same, noise

import rnpp


def test_numpy_beside_another_library(library: Library) -> None:
    """On the host the libraries mix, and the result is of the first."""
    values = noise((20, 30, 3), "uint8")
    image, template = library.array(values), values[8:0:-1, :8]
    if image.__dlpack_device__()[0] == 1:
        scores = library.read(rnpp.match_template(image, template))
        assert_same([scores], [rnpp.match_template(values, template)])
    else:
        with pytest.raises(ValueError, match="on the host, but the first array is on GPU"):
            rnpp.match_template(image, template)
        with pytest.raises(ValueError, match="on GPU 0, but the first array is on the host"):
            rnpp.match_template(values, image)


def test_gradients_are_not_dropped_silently() -> None:
    torch = pytest.importorskip("torch")
    weights = torch.nn.Parameter(torch.tensor([3.0, 4.0]))
    with pytest.raises(ValueError, match="no gradients"):
        rnpp.norm(weights)
    with torch.no_grad():
        assert rnpp.norm(weights) == 5


def test_a_lazily_negated_tensor() -> None:
    torch = pytest.importorskip("torch")
    negated = torch.tensor([1 + 2j]).conj().imag
    assert negated.is_neg()
    assert rnpp.min_max(negated) == (-2, -2)


def test_tensors_without_plain_memory() -> None:
    torch = pytest.importorskip("torch")
    for tensor in (torch.eye(3).to_sparse(), torch.zeros(3, device="meta")):
        with pytest.raises(TypeError, match="cannot read this Tensor"):
            rnpp.norm(tensor)


def test_jax_without_64_bit_types(library: Library) -> None:
    jax = pytest.importorskip("jax")
    values = noise((20, 30, 3), "uint8")
    image = library.array(values)
    if not isinstance(image, jax.Array):
        pytest.skip("this is for JAX")
    with jax.enable_x64(False):
        found = rnpp.statistics(image)
        results = [rnpp.norm(image), found.mean, found.count, rnpp.match_template(image, image[:8])]
    wanted = rnpp.statistics(values)
    expected = [
        rnpp.norm(values).astype(np.float32),
        wanted.mean.astype(np.float32),
        wanted.count.astype(np.int32),
        rnpp.match_template(values, values[:8]),
    ]
    assert_same([library.read(it) for it in results], expected)


def test_jax_cannot_trace_a_call() -> None:
    jax: Any = pytest.importorskip("jax")
    with pytest.raises(TypeError, match="outside jit"):
        jax.jit(rnpp.norm)(np.ones(3, np.float32))
