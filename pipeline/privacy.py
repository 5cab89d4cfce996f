"""DVC commits every dependency that git does not ignore into an experiment's commit."""

import logging
import subprocess
from pathlib import Path

logger = logging.getLogger("hanner.pipeline")

_NOT_IGNORED = 1
"""`git check-ignore` ends with 0 for an ignored file, and 128 for one outside the repository."""


def warn_if_exposed(path: Path) -> None:
    asked = subprocess.run(["git", "check-ignore", "--", path], capture_output=True, check=False)
    if asked.returncode == _NOT_IGNORED:
        logger.warning("an experiment's git commit will hold %s; move it to private/", path)
