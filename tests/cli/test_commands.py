import json
import sys
from importlib.metadata import version

import pytest
from PIL import Image

from hanner import __version__
from hanner.document import Document, Span
from tests.support import (
    CASES,
    HANNER,
    SENTENCE,
    SENTENCE_SPANS,
    hanner,
    records,
    refusal,
    run,
    write_corpus,
)

PLAIN = CASES / "plain/bio.txt"


def test_convert():
    done = hanner("convert", CASES / "plain/bio-gbk.txt")
    assert records(done.stdout) == records((CASES / "plain/expected.jsonl").read_text("utf-8"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("convert absent.txt", "absent.txt: No such file"),
        ("convert {plain} --to xml", "unknown output format 'xml'"),
        ("convert {plain} --encoding nope", "unknown encoding 'nope'"),
        ("convert {plain} --out o.xls", "cannot write .xls files"),
        ("convert {plain} --relabel PER", "takes OLD=NEW"),
        ("convert {plain} --tag-names O,PER", "'PER' is not a tag"),
        ("convert {array} --offsets bytes", "unknown kind of offsets"),
        ("tag {model} {array} --column body", "there is no column 'body'"),
        ("train {plain} --dev {other} --out {plain}/m", "not a folder that you may write in"),
        ("tag absent --text 王", "absent is not a model"),
        ("tag {model} --txt 王", "No such option"),
        ("tag {model} --text 王 --min-score 2", "between 0 and 1"),
        ("evaluate {model} .", "brat"),
        ("train {plain} --dev {other} --out m --model clpg", "did you mean 'clgp'"),
        ("train {plain} --dev {other} --out m --set lrr=1", "did you mean 'lr'"),
        ("train {plain} --dev {other} --out m --init {model} --device tpu", "unknown device"),
        ("train {plain} --dev {other} --out m --model pretrained -S hidden=8", "cannot change"),
        ("train {plain} --dev {other} -o m --model pretrained --resources full", "its own"),
        ("tag absent.txt", "not a model or a file"),
        ("tag {model} --text 王 --labels PRE", "did you mean 'PER'"),
        ("train {plain} --out m --exclude {other}", "need --unlabelled"),
        ("train {plain} --out {model} --teacher {model}", "replace its teacher"),
        ("train {plain} --dev {other} --out m --model clgp-distilled", "needs --unlab"),
        ("train {plain} --dev {other} --out m --init {model} --teacher absent", "not a model"),
    ],
)
def test_mistakes_get_one_line(model, tmp_path, arguments, cause):
    names = {"model": model, "plain": PLAIN, "other": CASES / "names/word-pos.txt"}
    names["array"] = CASES / "plain/label-studio.json"
    words = [word.format(**names) for word in arguments.split()]
    assert cause in refusal(hanner(*words, check=False, cwd=tmp_path))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments",
    [
        "convert brat/a.ann --out brat/a.txt",
        "convert brat --to jsonl --out brat/a.ann",
        "evaluate model brat/a.ann --report brat/a.txt",
        "tag model brat/a.txt --out brat/a.txt",
        "tag model brat/a.txt --out new/../brat/a.txt",
        "convert brat --to jsonl --out new/../brat/a.ann",
        "tag model --text 王 --out model/model.json",
        "tag-batch model texts --out texts/a.jsonl",
    ],
)
def test_no_input_is_written_over(tmp_path, arguments):
    for name in ("brat/a.ann", "brat/a.txt", "model/model.json", "texts/a.jsonl"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("kept")
    assert "is also an input" in refusal(hanner(*arguments.split(), check=False, cwd=tmp_path))
    assert (tmp_path / arguments.split()[-1]).resolve().read_text() == "kept"


@pytest.mark.parametrize(
    "arguments",
    ["tag m --out n < n", "tag m - -o n < n", "tag m n >> n", "tag m < n >> n", "convert n >> n"],
)
def test_no_redirection_writes_to_an_input(model, tmp_path, arguments):
    (tmp_path / "m").symlink_to(model)
    (tmp_path / "n").write_text("王 S-PER\n", "utf-8")
    done = run("sh", "-c", f'"$@" {arguments}', "sh", *HANNER, check=False, cwd=tmp_path)
    assert "is also an input" in refusal(done)
    assert (tmp_path / "n").read_text("utf-8") == "王 S-PER\n"


def test_version():
    assert (
        hanner("--version").stdout == f"hanner {__version__}\n" == f"hanner {version('hanner')}\n"
    )


@pytest.mark.parametrize(
    ("package", "arguments", "extra"),
    [
        ("torch", ["train", PLAIN, "--dev", CASES / "names/word-pos.txt", "--out", "m"], "train"),
        ("seqeval", ["evaluate", "m", PLAIN], "evaluate"),
        ("fastapi", ["serve", "m"], "serve"),
        ("ray", ["tag-batch", "m", "in.jsonl", "--out", "out.jsonl"], "ray"),
    ],
)
def test_a_missing_extra_is_named(package, arguments, extra, tmp_path):
    script = f"import sys; sys.modules['{package}'] = None; import hanner.cli.main as m; m.main()"
    done = run(sys.executable, "-c", script, *arguments, check=False, cwd=tmp_path)
    assert f"'{extra}' extra" in refusal(done)


def test_evaluate_and_its_report(model, page, tmp_path):
    hostile = "<script>alert(1)</script>"
    gold = [
        Document(SENTENCE, tuple(SENTENCE_SPANS)),
        Document(SENTENCE, (Span(0, 2, hostile), Span(3, 7, "LOC"))),
    ]
    path, report = write_corpus(tmp_path / "gold.jsonl", gold), tmp_path / "report.html"
    scores = json.loads(hanner("evaluate", model, path, "--json", "--report", report).stdout)
    assert (scores["f1"], scores["support"], scores["labels"]["PER"]["precision"]) == (0.5, 4, 0.5)
    assert "50.00" in hanner("evaluate", model, path).stdout.splitlines()[-1]
    page.goto(report.as_uri())
    headings = ["Missed (0)", "Spurious (0)", "Wrong boundary (1)", "Wrong label (1)"]
    assert page.locator("h2").all_text_contents() == headings
    assert page.locator("mark").all_text_contents() == ["北京工作", "北京", "王芳", "王芳"]
    assert hostile in page.locator("th").all_text_contents()


def test_the_report_groups_and_filters_mistakes(model, page, tmp_path):
    missed = Document(SENTENCE, (*SENTENCE_SPANS, Span(5, 7, "JOB")))
    path = write_corpus(
        tmp_path / "gold", [Document(SENTENCE, (SENTENCE_SPANS[0],)), *[missed] * 3]
    )
    hanner("evaluate", model, path, "--report", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())

    def shown(table):
        return [
            row.split() for row in page.locator(f"{table} tr[data-kind]:visible").all_inner_texts()
        ]

    assert shown("#frequent") == [["3", "missed", "工作", "JOB"], ["1", "spurious", "北京", "LOC"]]
    page.select_option("#label", "LOC")
    assert [row[0] for row in shown("#frequent") + shown(".errors")] == ["1", "1"]
    page.select_option("#kind", "missed")
    assert shown("table") == []
    page.select_option("#label", "")
    assert [row[0] for row in shown(".errors")] == ["2", "3", "4"]
    assert page.locator("h2:visible").all_inner_texts() == ["Missed (3)"]


def test_explain(model, tmp_path):
    done = hanner("explain", model, "--text", "王芳在北京工作$x$", "--out", tmp_path / "maps.png")
    assert done.stdout.splitlines()[4].split() == ["北", "B-LOC", "bei3", "北京", "北"]
    with Image.open(tmp_path / "maps.png") as image:
        assert min(image.size) > 500
