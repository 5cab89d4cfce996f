"""ONNX Runtime, set up the same way for every graph."""

import os
from pathlib import Path
from typing import Any


def open_session(graph: Path) -> Any:
    # ONNX Runtime otherwise reports each session to its makers. It reads this on import.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Threads take whole batches instead: that scales better, and keeps sums in one order.
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # Every batch has another shape, so a plan for each would only grow.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        str(graph),
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps it joins
    )
