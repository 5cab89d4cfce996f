import os
import subprocess
import sys
from typing import Any

import typer

from hanner.corpus.read import read_corpus
from hanner.corpus.splits import can_choose
from hanner.errors import HannerError
from hanner.files.writing import text_file, write_json
from hanner.runtime.shipped import BACKBONE
from hanner.training.presets import preset
from pipeline import params, paths


def start_of(model: str, given: params.Params) -> dict[str, Any]:
    """What a preset is built on, as arguments of `train`."""
    from hanner.features.build_lexicon import read_word_list
    from hanner.training.resources import Resources
    from hanner.training.storage import load_model

    if preset(model).pretrained:
        words = read_word_list(given.lexicon.words) if given.lexicon.words else {}
        return {"parent": load_model(BACKBONE), "words": list(words)}
    folders = {"lexicon": paths.LEXICON, "glyphs": paths.GLYPHS, "pinyin": paths.PINYIN}
    return {"resources": Resources.from_folders(**folders)}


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
    from hanner.training.loop import kept_epoch
    from hanner.training.model_labelled import ModelLabelled

    taught = ModelLabelled.load(paths.MODEL_LABELLED) if given.is_distilled else None
    nested = given.settings().network.nested
    documents, dev = (read_corpus(paths.split(name), nested=nested) for name in ("train", "dev"))
    if given.whole_train:
        documents, dev = documents + dev, []
    history = training.train(
        documents,
        dev,
        paths.TRAINED,
        settings=given.settings(),
        **start_of(given.model, given),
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
        "best_epoch": kept_epoch(history, by_dev=can_choose(dev)).epoch,
        "seconds": round(curves["seconds"].sum()),
        "hardware": describe(choose_device(given.device), workers),
    }
    write_json(paths.METRICS / "train.json", summary)
