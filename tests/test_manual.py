"""The manual is current: its generated parts, its links, and what its examples print."""

import doctest
import json
import re
import shlex
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

import hanner
from pipeline.reference import PARTS, headlines, reference
from tests.support import ROOT, invoke

PAGES = [
    *sorted(ROOT.glob("*.md")),
    *sorted(ROOT.glob("docs/**/*.md")),
    ROOT / "src/hanner/shipped/MODEL_CARD.md",
]
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def anchors_of(page):
    """As GitHub makes them."""
    tokens = tokens_of(page)
    titles = [tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def links_of(page):
    for token in tokens_of(page):
        for child in token.children or ():
            address = child.attrs.get("href") or child.attrs.get("src")
            if address and "://" not in address:
                path, _, anchor = unquote(address).partition("#")
                yield (page.parent / path).resolve() if path else page, anchor


def blocks_of(language):
    return [
        pytest.param(token.content, id=f"{page.name}:{token.map[0] + 1}")
        for page in PAGES
        for token in tokens_of(page)
        if token.type == "fence" and token.info == language
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_anchors_resolve(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    linked = {target for target, _ in links_of(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


@pytest.fixture
def copy(tmp_path, monkeypatch):
    for folder in ("docs", "metrics"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for page in ROOT.glob("README*.md"):
        shutil.copy(page, tmp_path)
    monkeypatch.chdir(tmp_path)


def test_the_generated_parts_are_current(copy):
    reference()
    for page, _ in PARTS.values():
        now, committed = page.read_text("utf-8"), (ROOT / page).read_text("utf-8")
        assert now == committed, "run python -m pipeline reference"


@pytest.mark.parametrize(
    ("peers", "english", "chinese"),
    [
        ({}, "(Chip, AVX2). [Speed]", "字。测量"),
        ({"lac": 50_000}, "That is 2.5 times as fast as LAC.", "这是 LAC 的 2.5 倍。"),
        ({"lac": 50_000, "bert": 100}, "LAC and 1,200 times", "倍、BERT-base 的 1,200 倍"),
    ],
)
def test_the_readmes_speed_names_only_the_peers_that_ran(copy, peers, english, chinese):
    speeds = {"general": 123_456, **peers}
    systems = {name: {"characters_per_second": {"median": n}} for name, n in speeds.items()}
    run = {"hardware": "Chip, one core", "kernel": "avx2", "systems": systems}
    headlines.PEERS.write_text(json.dumps(run))
    assert "120,000 characters" in headlines.english()
    assert english in headlines.english()
    assert chinese in headlines.chinese()


def comparable(printed):
    """Processors may move a score a little, and a table's columns follow the terminal."""
    plain = _COLOUR.sub("", printed).replace("\ufeff", "")
    return re.sub(r"\b0\.\d{3,4}\b", "SCORE", plain).split()


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "docs/examples", tmp_path / "examples"))
    monkeypatch.setenv("COLUMNS", "120")


@pytest.mark.parametrize("block", blocks_of("console"))
def test_a_command_prints_what_the_page_shows(block, examples, capsys, monkeypatch):
    """These blocks run in docs/examples. One that trains or serves is marked shell-session."""
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat":
            print(Path(*arguments).read_text("utf-8"))
        else:
            assert program == "hanner"
            invoke(*arguments)
        assert comparable(capsys.readouterr().out) == comparable(shown), command


@pytest.mark.parametrize("block", blocks_of("pycon"))
def test_python_prints_what_the_page_shows(block, examples):
    class Checker(doctest.OutputChecker):
        def check_output(self, want, got, optionflags):
            return comparable(want) == comparable(got)

    example = doctest.DocTestParser().get_doctest(block, {"hanner": hanner}, "block", None, 0)
    failed, attempted = doctest.DocTestRunner(Checker()).run(example)
    assert attempted
    assert not failed


def test_help_lists_the_ready_models_labels(capsys):
    invoke("--help")
    assert set(re.findall(r"[A-Z_]+", capsys.readouterr().out)) >= set(hanner.load().labels)
