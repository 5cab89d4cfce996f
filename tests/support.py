"""An invented corpus, and ways to run the command."""

import atexit
import json
import random
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from hypothesis import strategies as st

from hanner.cli.main import app
from hanner.corpus.nesting import ordered
from hanner.document import Document, Span
from hanner.files.output.records import Tagged, as_jsonl

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests/cases"
HANNER = [sys.executable, "-m", "hanner"]
TEXTS = [json.loads(line)["text"] for line in (CASES / "texts.jsonl").read_bytes().splitlines()]

NAMES = {
    "PER": ["王芳", "李明", "张伟", "林晓岚", "周启明", "赵一帆", "刘洋", "陈静"],
    "LOC": ["北京", "上海", "深圳", "杭州", "广东", "长沙", "沪", "台湾"],
    "ORG": ["新华社", "中国银行", "北京大学", "青海盐湖研究所", "华东医药"],
}
_PATTERNS = [
    "PER|在|LOC|工作。",
    "PER|于2019年加入|ORG|。",
    "ORG|的|PER|去了|LOC",
    "今天没有会议。",
    "记者|PER|来自|LOC|，他说|ORG|很好。",
    "我们都在|LOC|，",
]

SENTENCE = "王芳在北京工作。"
SENTENCE_SPANS = [Span(0, 2, "PER"), Span(3, 5, "LOC")]

_familiar = st.sampled_from(
    [*NAMES["PER"], *NAMES["LOC"], "在", "工作", "。", "，", "\n", " ", "😀"]
)
any_text = st.lists(_familiar | st.text(st.characters(), max_size=4), max_size=30).map("".join)


def corpus(size, seed=0):
    chance = random.Random(seed)
    documents = []
    for _ in range(size):
        text, spans = "", []
        for part in chance.choice(_PATTERNS).split("|"):
            if part in NAMES:
                name = chance.choice(NAMES[part])
                spans.append(Span(len(text), len(text) + len(name), part))
                part = name
            text += part
        documents.append(Document(text, tuple(spans)))
    return documents


def nested(document):
    start = document.text.find("北京大学")
    more = [Span(start, start + 4, "SCHOOL"), Span(start, start + 2, "LOC")] * (start >= 0)
    return replace(document, spans=tuple(ordered([*document.spans, *more])))


def write_corpus(path, documents):
    path.write_text("".join(as_jsonl(map(Tagged.of, documents))), "utf-8")
    return path


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def spans_of(entities):
    return [Span(e["start"], e["end"], e["label"]) if type(e) is dict else e.span for e in entities]


def run(*command, check=True, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=900, **options)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@cache
def warm_python():
    """A program that takes `-m MODULE`, and starts it in a fraction of the usual time."""
    folder, script = Path(tempfile.mkdtemp()), ROOT / "tests/warm.py"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "socket"))
        listener.listen()
        command = [sys.executable, script, "serve", str(listener.fileno())]
        server = subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()])
    atexit.register(shutil.rmtree, folder)
    atexit.register(server.communicate)
    client = shlex.join(map(str, [sys.executable, "-S", script, folder / "socket"]))
    (folder / "python").write_text(f'#!/bin/sh\nexec {client} "$@"\n')
    (folder / "python").chmod(0o700)
    return folder / "python"


def hanner(*arguments, **options):
    """Libraries read the environment as they are imported, so another one needs a cold start."""
    python = warm_python() if options.keys() <= {"cwd", "input", "check"} else sys.executable
    return run(python, "-m", "hanner", *arguments, **options)


def invoke(*arguments):
    """A command in this process. Its errors are raised, and capsys has its output."""
    app(list(map(str, arguments)), standalone_mode=False)


def refusal(done):
    """The one line that a failed command wrote."""
    assert done.returncode != 0
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: ")
    return line
