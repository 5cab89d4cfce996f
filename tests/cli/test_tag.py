import csv
import io
import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from hanner.document import Entity, to_record
from hanner.files.output.formats import WRITERS
from hanner.files.output.records import Tagged
from tests.support import (
    CASES,
    HANNER,
    SENTENCE,
    SENTENCE_SPANS,
    TEXTS,
    hanner,
    records,
    refusal,
    run,
    spans_of,
)

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def test_awkward_texts_give_the_librarys_records(model, tagger):
    done = hanner("tag", model, CASES / "texts.jsonl")
    assert len(done.stdout.splitlines()) == len(TEXTS)
    expected = [to_record(*pair) for pair in zip(TEXTS, tagger.tag_many(TEXTS), strict=True)]
    assert (records(done.stdout), done.stderr) == (expected, "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_standard_input_keeps_blank_lines(model, encoding):
    done = hanner("tag", model, "-", input=f"{SENTENCE}\r\n\r\n a".encode(encoding))
    assert [record["text"] for record in records(done.stdout)] == [SENTENCE, "", " a"]


def test_options(model, tmp_path):
    (terms := tmp_path / "terms").write_text("北京\tO\n", "utf-8")
    done = hanner("tag", model, "--text", "王芳在北京工作", "--dictionary", terms, "--to", "bioes")
    assert (
        done.stdout == "王\tB-PER\n芳\tE-PER\n" + "".join(f"{c}\tO\n" for c in "在北京工作") + "\n"
    )


def test_tagging_imports_no_torch(model):
    done = run(sys.executable, "-X", "importtime", *HANNER[1:], "tag", model, "--text", SENTENCE)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported & {"onnxruntime", "torch", "pypinyin", "pandas"} == {"onnxruntime"}


def test_tagging_starts_no_telemetry(model, tmp_path):
    """ONNX Runtime's would leave a device id and a queue of events in the home folder."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_")) and k != "CI"}
    hanner("tag", model, "--text", SENTENCE, env=kept | {"HOME": str(tmp_path)})
    assert not list(tmp_path.iterdir())


def test_a_pipe_is_answered_line_by_line_and_may_close(model):
    with subprocess.Popen([*HANNER, "tag", model], **PIPES, bufsize=0) as process:
        process.stdin.write(f"{SENTENCE}\n".encode())
        assert spans_of(json.loads(process.stdout.readline())["entities"]) == SENTENCE_SPANS
        process.stdout.close()
        process.stdin.write(f"{SENTENCE}\n".encode())
        assert (process.wait(60), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_old_output(model, tmp_path, number):
    (out := tmp_path / "out.jsonl").write_text("old")
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    command = [*HANNER, "tag", model, "--out", out]
    with subprocess.Popen(command, **PIPES, preexec_fn=default) as process:
        process.stdin.write(f"{SENTENCE}\n".encode() * 20_000)  # returns once most has been read
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read().strip()) == (128 + number, b"")
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "old")


def test_bad_input_leaves_the_old_output(model, tmp_path):
    (out := tmp_path / "out.jsonl").write_text("old")
    done = hanner("tag", model, CASES / "refused/cut-short.jsonl", "--out", out, check=False)
    assert "cut-short.jsonl, line 2" in refusal(done)
    assert "also an input" in refusal(hanner("tag", model, out, "--out", out, check=False))
    assert out.read_text() == "old"


def test_a_terminal_gets_colours_and_none_of_the_texts_controls(model):
    ours, theirs = pty.openpty()
    subprocess.run([*HANNER, "tag", model, "--text", SENTENCE + "\x1b"], stdout=theirs, check=True)
    shown = os.read(ours, 4096).decode()
    assert shown.startswith("\x1b[1;31m[王芳 PER]\x1b[0m在")
    assert "\\x1b" in shown


def test_no_csv_cell_is_a_formula():
    mentions = ["=1+1", "+A1", "-1+2", "@a", " =1", "\t1", "＝1", '北,"京"\n']
    results = [Tagged(text, [Entity(0, len(text), "=X", text, 0.5)]) for text in mentions]
    content = "".join(WRITERS["csv"](results)).encode()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert [row["text"] for row in rows] == [f"'{text}" for text in mentions[:-1]] + mentions[-1:]
    assert {row["label"] for row in rows} == {"'=X"}


def test_the_html_page_shows_text_as_text(model, page, tmp_path):
    text = SENTENCE + '<img src=x onerror="alert(1)">😀 &amp;'
    (terms := tmp_path / "terms").write_text('北京\t"><b>\n'.replace('"', "'"), "utf-8")
    hanner("tag", model, "--text", text, "--dictionary", terms, "--out", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator("li").text_content() == text
    assert page.locator("mark").nth(1).get_attribute("data-label") == "'><b>"
    assert page.locator("img, b, script, [src], link[rel=stylesheet]").count() == 0


def test_each_label_has_a_colour_of_its_own_in_the_legend(page, tmp_path):
    labels = ["PER", "MISC", *(f"L{number:02}" for number in range(30))]
    results = [Tagged("字", [Entity(0, 1, label, "字", 1)]) for label in labels]
    (tmp_path / "page.html").write_text("".join(WRITERS["html"](results)), "utf-8")
    page.goto((tmp_path / "page.html").as_uri())

    def colours(selector, name):
        script = f"all => all.map(e => [{name}, getComputedStyle(e).backgroundColor])"
        return dict(page.locator(selector).evaluate_all(script))

    legend = colours("#legend span", "e.textContent")
    assert legend == colours("mark", "e.dataset.label")
    assert len(set(legend.values())) == len(labels)
    assert page.locator("#legend").bounding_box()["y"] < page.locator("ol").bounding_box()["y"]
