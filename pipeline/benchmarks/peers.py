"""Other taggers, each as a function from texts to results, for the speed benchmark."""

import logging
import warnings
from collections.abc import Callable, Sequence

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
    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT, local_files_only=True)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        BERT, num_labels=33, local_files_only=True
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


PEERS = {"spacy": spacy_ner, "bert": bert_tagger, "jieba": jieba_posseg}
