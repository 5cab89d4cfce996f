"""What this process has to run on."""

import platform
import re
from pathlib import Path


def processor() -> str:
    info = Path("/proc/cpuinfo")
    match = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return match[1] if match else platform.processor() or platform.machine()


def usable_cores() -> int:
    """The cores that affinity allows, or fewer where a container has a quota."""
    from loky import cpu_count  # slow to import

    return cpu_count()
