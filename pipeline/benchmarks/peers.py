"""Other taggers, each as a function from texts to results, for the speed benchmark."""

import json
import logging
import os
import shlex
import subprocess
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from hanner.corpus.downloads import pinned_revision
from hanner.errors import HannerError
from hanner.runtime.machine import processor
from hanner.tagging.tagger import Tagger

System = Callable[[Sequence[str]], object]

BERT = "google-bert/bert-base-chinese"
_BERT_BATCH = 16


def ours(tagger: Tagger) -> System:
    return lambda texts: list(tagger.tag_many(texts))


def spacy_ner() -> System:
    import spacy

    nlp = spacy.load("zh_core_web_md", enable=["ner"])
    return lambda texts: [doc.ents for doc in nlp.pipe(texts)]


def jieba_posseg() -> System:
    with warnings.catch_warnings(action="ignore"):
        import jieba.posseg
    jieba.setLogLevel(logging.WARNING)
    return lambda texts: [jieba.posseg.lcut(text) for text in texts]


def bert_tagger() -> System:
    """BERT-base in fp32 with a softmax head. The head is untrained, which costs the same."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    cached = {"revision": pinned_revision(BERT), "local_files_only": True}
    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT, **cached)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        BERT, num_labels=33, **cached
    ).eval()

    def run(texts: Sequence[str]) -> object:
        ordered = sorted(texts, key=len)
        tags = []
        for start in range(0, len(ordered), _BERT_BATCH):
            batch = ordered[start : start + _BERT_BATCH]
            inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            with torch.inference_mode():
                tags += model(**inputs).logits.argmax(dim=-1).tolist()
        return tags

    return run


def lac() -> Callable[[Sequence[str]], Any]:
    """Each text's words and tags, from the Python that `HANNER_LAC` names, on our last core."""
    if not os.environ.get("HANNER_LAC"):
        raise ImportError("HANNER_LAC does not name a Python that has LAC")
    command = [
        *shlex.split(os.environ["HANNER_LAC"]),
        str(Path(__file__).with_name("lac_worker.py")),
    ]
    pipe, options = subprocess.PIPE, {"OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    if "AMD" in processor():  # or the MKL in LAC's Paddle takes its slowest code
        options["MKL_DEBUG_CPU_TYPE"] = "5"
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=os.environ | options)
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(worker.pid, {max(os.sched_getaffinity(0))})

    def run(texts: Sequence[str]) -> Any:
        assert worker.stdin and worker.stdout
        print(json.dumps(list(texts)), file=worker.stdin, flush=True)
        if not (reply := worker.stdout.readline()):
            raise HannerError("LAC failed; see its message above")
        return json.loads(reply)

    return run


PEERS: dict[str, Callable[[], System]] = {
    "general": lambda: ours(Tagger()),
    "lac": lac,
    "spacy": spacy_ner,
    "bert": bert_tagger,
    "jieba": jieba_posseg,
}
