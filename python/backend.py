"""The build backend for pip: maturin, with the kernels on a machine that has nvcc or a GPU."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import maturin

Settings = dict[str, Any] | None


def _find_nvcc() -> str | None:
    if os.environ.get("RNPP_HOST_ONLY"):
        return None
    own = shutil.which("nvcc") or shutil.which("nvcc", path="/usr/local/cuda/bin")
    nvcc = os.environ.get("CUDACXX") or own
    if nvcc or sys.platform != "linux" or not shutil.which("nvidia-smi"):
        return nvcc
    # ci/tool fetches nvcc with pip, which the path of an isolated build would hide.
    environment = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
    tool = Path(__file__).resolve().parent.parent / "ci/tool"
    return subprocess.check_output([tool, "nvcc"], env=environment, text=True).strip()


def _with_kernels(settings: Settings) -> Settings:
    nvcc = _find_nvcc()
    if not nvcc:
        print("rnpp: this build has no kernels, and takes only arrays on the host", file=sys.stderr)
        return settings
    os.environ["CUDACXX"] = nvcc
    return {"maturin.build-args": [*maturin.get_maturin_pep517_args(settings), "--features=cuda"]}


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    settings = _with_kernels(config_settings)
    return str(maturin.build_wheel(wheel_directory, settings, metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    settings = _with_kernels(config_settings)
    return str(maturin.build_editable(wheel_directory, settings, metadata_directory))


build_sdist = maturin.build_sdist
prepare_metadata_for_build_wheel = maturin.prepare_metadata_for_build_wheel
