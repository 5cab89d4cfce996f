"""Compile the kernel with Zig's C compiler, once for each instruction set.

The package's build runs this file on its own, so it imports only the standard library.
"""

import os
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

SOURCES = Path(__file__).parent
PACKAGE = "hanner_kernel"
"""The libraries are installed beside hanner, where a copy of an editable checkout finds them."""


class InstructionSet(NamedTuple):
    name: str
    processor: str
    """As Zig names it."""
    features: tuple[str, ...] = ()
    """As NumPy names them."""


VNNI = InstructionSet("vnni", "x86_64_v4+avx512vnni-prefer_256_bit", ("AVX512_SKX", "AVX512VNNI"))
AVX2 = InstructionSet("avx2", "x86_64_v3", ("AVX2", "FMA3"))
NEON = InstructionSet("neon", "baseline+dotprod", ("ASIMDDP",))
PLAIN = InstructionSet("plain", "baseline")
FASTEST_FIRST = [VNNI, AVX2, NEON, PLAIN]
_BY_ARCHITECTURE = {"x86_64": [VNNI, AVX2, PLAIN], "aarch64": [NEON, PLAIN]}

WARNINGS = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
WARNINGS += ["-Wno-sign-conversion"]
# A fused multiply-add rounds differently, and only some processors have one. With no NaN and no
# signed zero, the largest of many numbers is the same in any order, so it can be vectorised.
ARITHMETIC = ["-ffp-contract=off", "-ffinite-math-only", "-fno-signed-zeros"]


def library_name(instructions: InstructionSet, system: str = sys.platform) -> str:
    """It has a checksum of the sources, so that a stale library is never loaded."""
    checksum = 0
    for path in [Path(__file__), *sorted(SOURCES.glob("*.[ch]"))]:
        checksum = zlib.crc32(path.read_bytes(), checksum)
    suffix = "dll" if system.startswith("win") else "so"
    return f"{instructions.name}-{checksum:08x}.{suffix}"


def compile_for(target: str, instructions: InstructionSet, out: Path, *options: str) -> None:
    """`target` is Zig's name for a system, such as `aarch64-macos`."""
    import subprocess

    command = [sys.executable, "-m", "ziglang", "cc", "-target", target, "-O3", "-g0"]
    command += [f"-mcpu={instructions.processor}", *WARNINGS, *ARITHMETIC, *options]
    command += ["-ffreestanding", "-nostdlib", "-fno-stack-protector", "-fvisibility=hidden"]
    command += [*map(str, sorted(SOURCES.glob("*.c"))), "-o", str(out)]
    caches = dict.fromkeys(["ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"], f"{out.parent}/cache")
    subprocess.run(command, check=True, env=os.environ | caches)


def build(target: str, folder: Path) -> list[Path]:
    """Make every library that a processor of `target` may want."""
    architecture, system = target.split("-")[:2]
    libraries = []
    for instructions in _BY_ARCHITECTURE.get(architecture, [PLAIN]):
        libraries.append(folder / library_name(instructions, system))
        compile_for(target, instructions, libraries[-1], "-shared", "-fPIC", "-s")
    return libraries
