"""Compile the kernel into every wheel. `HANNER_TARGET` names another system to build for."""

import os
import platform
import runpy
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The libraries call nothing, so one wheel serves every Python and every C library.
_WHEEL_TAGS = {
    "x86_64-linux": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "aarch64-linux": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "aarch64-macos.13.0": "macosx_13_0_arm64",
    "x86_64-windows": "win_amd64",
}
_ARCHITECTURES = {"amd64": "x86_64", "arm64": "aarch64", "ppc64le": "powerpc64le"}
_SYSTEMS = {"darwin": "macos.13.0", "win32": "windows"}


def _this_system() -> str:
    machine = platform.machine().lower()
    return f"{_ARCHITECTURES.get(machine, machine)}-{_SYSTEMS.get(sys.platform, sys.platform)}"


class KernelHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        kernel = runpy.run_path(str(Path(self.root, "src/hanner/runtime/kernel/build.py")))
        target = os.environ.get("HANNER_TARGET") or _this_system()
        own_tag = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        self._scratch = TemporaryDirectory()
        libraries = kernel["build"](target, Path(self._scratch.name))
        placed = {str(path): f"{kernel['PACKAGE']}/{path.name}" for path in libraries}
        build_data |= {"pure_python": False, "tag": f"py3-none-{_WHEEL_TAGS.get(target, own_tag)}"}
        build_data["force_include_editable" if version == "editable" else "force_include"] |= placed

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
