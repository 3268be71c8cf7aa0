"""Times rnpp on a GPU beside PyTorch, CuPy and cuCIM, and a small call beside its C export.

Each figure is the wall time of a call among many in a row, with one wait at their end. So it is the
greater of the processor's time and the GPU's. It is the median of rounds in which the contenders
take turns.
"""

import argparse
import ctypes
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cupy
import numpy as np
import torch
from cases import Case, cases

import rnpp

Call = Callable[[], object]

ROUNDS, ROUND_SECONDS = 9, 0.01
SMALL_SIDE = 64


def seconds(call: Call, count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / count


def microseconds(calls: dict[str, Call]) -> dict[str, float]:
    counts = {}
    for name, call in calls.items():
        seconds(call, 3)
        counts[name] = max(3, int(ROUND_SECONDS / seconds(call, 3)))
    rounds = [{it: seconds(calls[it], counts[it]) for it in calls} for _ in range(ROUNDS)]
    return {name: 1e6 * statistics.median(it[name] for it in rounds) for name in calls}


def to_numpy(result: Any) -> Any:
    if isinstance(result, tuple):
        return np.array([to_numpy(it) for it in result])
    return result.cpu().numpy() if isinstance(result, torch.Tensor) else cupy.asnumpy(result)


def contenders(case: Case) -> dict[str, Call]:
    """Ours on both libraries' arrays, and each peer that runs."""
    tensors = [torch.from_numpy(it).cuda() for it in case.arguments]
    arrays = [cupy.array(it) for it in case.arguments]
    calls: dict[str, Call] = {
        "on PyTorch": partial(case.ours, *tensors),
        "on CuPy": partial(case.ours, *arrays),
    }
    ours = to_numpy(case.compared(calls["on PyTorch"]())).astype(np.float64)
    for name, peer in case.theirs.items():
        call = partial(peer, *(tensors if name.startswith("PyTorch") else arrays))
        try:
            theirs = to_numpy(call())
        except Exception as error:  # noqa: BLE001
            print(f"{case.name}: {name} does not run: {error!r}", file=sys.stderr)
            continue
        # A peer that is less accurate still competes.
        if not np.allclose(theirs, ours, rtol=1e-3, atol=1e-3):
            gap = np.abs(theirs - ours).max()
            print(f"{case.name}: {name} differs from rnpp by {gap:.2g}", file=sys.stderr)
        calls[name] = call
    return calls


def print_comparison(wanted: str) -> None:
    print("| Function | On PyTorch, µs | On CuPy, µs | Fastest peer | Its µs | Speed-up |")
    print("|---|--:|--:|---|--:|--:|")
    ratios = []
    for case in cases():
        if wanted in case.name:
            times = microseconds(contenders(case))
            on_torch, on_cupy = times.pop("on PyTorch"), times.pop("on CuPy")
            peer = min(times, key=times.__getitem__)
            # rnpp gets the same arrays as the peer.
            ratios.append(times[peer] / (on_torch if peer.startswith("PyTorch") else on_cupy))
            ours, theirs = f"{on_torch:.1f} | {on_cupy:.1f}", f"{peer} | {times[peer]:.1f}"
            print(f"| {case.name} | {ours} | {theirs} | {ratios[-1]:.2f} |")
    if ratios:
        print(f"| Geometric mean | | | | | {statistics.geometric_mean(ratios):.2f} |")


class Size(ctypes.Structure):
    _fields_ = (("width", ctypes.c_int), ("height", ctypes.c_int))


class StreamContext(ctypes.Structure):
    """`NppStreamContext`. All zeros mean the default stream."""

    _fields_ = (("words", ctypes.c_uint64 * 6),)


def small_calls(library: Path) -> Iterator[tuple[str, dict[str, Call]]]:
    """For each export: the call, the same call through Python, and one that the export refuses."""
    exports = ctypes.CDLL(str(library.resolve()))
    memory = [torch.zeros(1 << 20, dtype=torch.uint8, device="cuda") for _ in range(4)]
    source, first, second, scratch = (ctypes.c_void_p(it.data_ptr()) for it in memory)
    side, size = SMALL_SIDE, Size(SMALL_SIDE, SMALL_SIDE)
    rows: list[tuple[str, tuple[object, ...], Callable[[Any], object], str]] = [
        ("nppiMinMax_8u_C1R_Ctx", (side, size, first, second, scratch), rnpp.min_max, "uint8"),
        ("nppiNorm_L2_32f_C1R_Ctx", (4 * side, size, first, scratch), rnpp.norm, "float32"),
        (
            "nppiIntegral_8u32s_C1R_Ctx",
            (side, first, 4 * side + 4, size, 0),
            rnpp.integral,
            "uint8",
        ),
        ("rnppsLog1p_32f_Ctx", (first, ctypes.c_size_t(side * side)), rnpp.log1p, "float32"),
    ]
    for name, rest, ours, dtype in rows:
        export, image = getattr(exports, name), np.zeros((side, side), dtype)
        calls: dict[str, Call] = {
            "C": partial(export, source, *rest, StreamContext()),
            "refused": partial(export, ctypes.c_void_p(), *rest, StreamContext()),
            "PyTorch": partial(ours, torch.from_numpy(image).cuda()),
            "CuPy": partial(ours, cupy.array(image)),
        }
        if status := calls["C"]():
            raise RuntimeError(f"{name} returned {status}")
        yield name, calls


def print_overhead(library: Path) -> None:
    print(f"| Export, {SMALL_SIDE}x{SMALL_SIDE} | C, µs | More on PyTorch | More on CuPy |")
    print("|---|--:|--:|--:|")
    for name, calls in small_calls(library):
        times = microseconds(calls)
        # A refused call costs about what ctypes adds.
        bare = times["C"] - times["refused"]
        more = " | ".join(f"{times[it] - bare:+.1f}" for it in ("PyTorch", "CuPy"))
        print(f"| `{name}` | {bare:.1f} | {more} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the librnpp.so whose exports to time")
    parser.add_argument("name", nargs="?", default="", help="a part of the cases' names")
    options = parser.parse_args()
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, CuPy {cupy.__version__}\n")
    print_overhead(options.library)
    print()
    print_comparison(options.name)


if __name__ == "__main__":
    main()
