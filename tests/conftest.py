import os
import shutil

import pytest
import torch
from filelock import FileLock
from fontTools import subset
from hypothesis import settings
from safetensors.numpy import save_file

import hanner
from hanner.corpus.downloads import SOURCES, fetch
from hanner.features.build_lexicon import build_lexicon
from hanner.features.glyphs import build_glyphs
from hanner.features.pinyin import Pinyin
from hanner.features.variants import build_folding
from hanner.files.writing import replacing
from hanner.training.distillation import lesson
from hanner.training.presets import resolve
from hanner.training.resources import Resources
from hanner.training.train import train
from tests import support
from tests.support import NAMES, TEXTS, corpus, nested, write_corpus

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")

SMALL = {"width": 16, "hidden": 16, "glyph_channels": 4, "lr": 0.02, "epochs": 3, "dropout": 0.1}
_WORDS = [
    "工作",
    "加入",
    "会议",
    "银行",
    "大学",
    "南京",
    "南京市",
    "市长",
    "长江",
    "长江大桥",
    "大桥",
    "市",
]


def pytest_collection_modifyitems(items):
    """The DVC tests take longest and share a repository, so they start first."""
    items.sort(key=lambda item: item.path.name != "test_dvc.py")


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """Makes a folder once for all the processes of a run."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def once(name, make):
        with FileLock(base / f"{name}.lock"):
            if not (base / name).exists():
                with replacing(base / name) as draft:
                    draft.mkdir()
                    make(draft)
        return base / name

    return once


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    for name in ("HANNER_MIRROR", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    os.environ |= {
        "HANNER_CACHE": str(tmp_path_factory.mktemp("cache")),
        "HF_HUB_OFFLINE": "1",
        "OMP_NUM_THREADS": "1",
    }
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def small_font(once):
    """The Song font cut down to the tests' characters, so that folding its table is quick."""
    return once("font", lambda folder: _subset_font(folder / "song.otf")) / "song.otf"


def _subset_font(path):
    text = "".join([d.text for d in corpus(300)] + TEXTS + _WORDS) + "国走"
    points = ",".join(f"{ord(char):x}" for char in set(text))
    song = fetch(SOURCES["fonts/NotoSerifSC-Regular.otf"])
    subset.main([str(song), f"--unicodes={points}", f"--output-file={path}", "--layout-features="])


@pytest.fixture(scope="session")
def resources(once, small_font):
    folder = once("resources", lambda folder: _compile(folder, small_font))
    return Resources.from_folders(lexicon=folder, glyphs=folder, pinyin=folder)


def _compile(folder, small_font):
    listed = [*_WORDS, *NAMES["LOC"]]
    lines = [f"{word} {10 * (i + 1)} {'n' if i % 2 else 'ns'}\n" for i, word in enumerate(listed)]
    (folder / "dict.txt").write_text("".join(lines), "utf-8")
    vectors = [f"{word} {i} {i % 3} {-(i % 5)}\n" for i, word in enumerate([*_WORDS, *"王北在"])]
    (folder / "vectors.txt").write_text("".join(vectors), "utf-8")
    build_lexicon(folder, folder, word_vectors=folder / "vectors.txt")
    build_glyphs({"song": small_font}, folder)
    save_file(Pinyin.build(build_folding()).arrays, folder / "pinyin.safetensors")


@pytest.fixture(scope="session")
def model(once, resources):
    options = {"settings": resolve(overrides=SMALL), "resources": resources}
    return (
        once("trained", lambda to: train(corpus(400), corpus(40, 1), to / "model", **options))
        / "model"
    )


@pytest.fixture(scope="session")
def nested_model(once, model):
    """It goes on from a flat model."""

    def make(folder):
        write_corpus(folder / "train.jsonl", map(nested, corpus(400)))
        options = ["--nested", "--init", model, "--epochs", 5, "-o", "m"]
        support.hanner("train", "train.jsonl", *options, cwd=folder)

    return once("nested", make) / "m"


@pytest.fixture(scope="session")
def tagger(model):
    return hanner.load(model)


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A random encoder in a folder, whose vocabulary lacks many characters."""
    import transformers

    folder = tmp_path_factory.mktemp("bert")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"王芳在北京工作。李明上海0"]
    vocabulary = {token: index for index, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(tokens), num_hidden_layers=2, **sizes)
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def tiny_teacher(tiny_bert, monkeypatch):
    """A new teacher takes the random encoder in place of BERT."""
    small = {"bert": tiny_bert, "bert_states": 1, "epochs": 2}
    monkeypatch.setattr(lesson, "resolve", lambda name: resolve(name, overrides=small))


@pytest.fixture
def page():
    """A headless Chromium tab that fails the test if a script breaks or opens a dialog."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=program, args=[offline])
        tab, faults = browser.new_page(), []
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield tab
        browser.close()
    assert faults == []
