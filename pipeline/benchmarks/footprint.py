"""What the `hanner tag` command costs as a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from hanner.errors import HannerError
from pipeline.benchmarks.timing import spread

HANNER = [sys.executable, "-m", "hanner"]


def _run(*arguments: object) -> tuple[float, int]:
    """Seconds and peak megabytes. The peak starts at this process's size, so keep that small."""
    started = time.perf_counter()
    process = subprocess.Popen([*HANNER, "tag", *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise HannerError("hanner tag failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - started, round(usage.ru_maxrss * unit / 1e6)


def footprint(model: Path, texts: list[str], repeats: int) -> dict[str, Any]:
    starts = [_run(model, "--text", texts[0]) for _ in range(repeats)]
    result: dict[str, Any] = {
        "cold_start_seconds": spread([seconds for seconds, _ in starts], 2),
        "cold_start_mb": max(megabytes for _, megabytes in starts),
    }
    layouts = {
        "lines": "\n".join(texts) + "\n",
        "one_line_no_stops": "".join(texts).replace("。", "，"),
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input.txt")
        for name, text in layouts.items():
            result[name] = {}
            for size in (100_000, 1_000_000):
                file.write_text((text * (size // len(text) + 1))[:size], "utf-8")
                seconds, megabytes = _run(model, file)
                result[name][str(size)] = {"seconds": round(seconds, 2), "mb": megabytes}
    return result
