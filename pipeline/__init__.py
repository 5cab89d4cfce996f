"""The DVC stages. Only this package knows `params.yaml` and the paths under `data/`."""

import sys
from pathlib import Path

# A queued experiment runs in a copy of the repository, and must import that copy's code.
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "src"))
