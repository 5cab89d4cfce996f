import os
import subprocess
import sys
from typing import TYPE_CHECKING

import typer

from hanner.corpus.read import read_corpus
from hanner.errors import HannerError
from hanner.settings import is_distilled
from hanner.writing import text_file, write_json
from pipeline import params, paths

if TYPE_CHECKING:
    from hanner.training.resources import Resources


def compiled_resources() -> "Resources":
    from hanner.training.resources import Resources

    return Resources.from_folders(lexicon=paths.LEXICON, glyphs=paths.GLYPHS, pinyin=paths.PINYIN)


def _under_torchrun(given: params.Distributed) -> None:
    if given.nodes > 1 and not given.rendezvous:
        raise HannerError("several nodes need distributed.rendezvous, the first one's HOST:PORT")
    meeting = ["--rdzv-backend=c10d", f"--rdzv-endpoint={given.rendezvous or '127.0.0.1:0'}"]
    if given.nodes == 1:
        meeting.append("--local-addr=127.0.0.1")
    size = [f"--nnodes={given.nodes}", f"--nproc-per-node={given.processes}"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", *size, *meeting]
    raise typer.Exit(subprocess.call([*torchrun, "-m", "pipeline", "train"]))


def train() -> None:
    """Train the network and keep the epoch that is best on dev. A killed run resumes."""
    given = params.load()
    workers = given.distributed.processes * given.distributed.nodes
    if workers > 1 and "RANK" not in os.environ:
        _under_torchrun(given.distributed)

    import pandas as pd

    from hanner.training import train as training
    from hanner.training.devices import choose_device, describe
    from hanner.training.loop import best_epoch
    from hanner.training.model_labelled import ModelLabelled

    taught = ModelLabelled.load(paths.MODEL_LABELLED) if is_distilled(given.model) else None
    history = training.train(
        read_corpus(paths.split("train")),
        read_corpus(paths.split("dev")),
        paths.TRAINED,
        settings=given.settings(),
        resources=compiled_resources(),
        seed=given.seed,
        device=given.device,
        model_labelled=taught,
        export=False,
    )
    if not history:
        return
    curves = pd.DataFrame(history)
    with text_file(paths.METRICS / "curves.csv") as stream:
        curves.round(4).to_csv(stream, index=False, lineterminator="\n")
    summary = {
        "best_epoch": best_epoch(history).epoch,
        "seconds": round(curves["seconds"].sum()),
        "hardware": describe(choose_device(given.device), workers),
    }
    write_json(paths.METRICS / "train.json", summary)
