"""The package as users get it, outside the checkout."""

import json
import os
import shutil
import sys

from tests.support import ROOT, SENTENCE, SENTENCE_SPANS, corpus, records, run, spans_of

_PIP = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-build-isolation"]


def installed(source, folder):
    run(*_PIP, "--no-compile", "-t", "site", source, cwd=folder)

    assert list(folder.glob("site/hanner_kernel/plain-*"))

    def command(*arguments, without=()):
        script = (
            f"import sys; sys.path.insert(0, 'site'); sys.modules.update(dict.fromkeys({without}));"
            "import hanner.cli.main as m; assert 'site' in m.__file__; m.main()"
        )
        environment = os.environ | {"HANNER_CACHE": str(folder / "cache")}
        return run(sys.executable, "-c", script, *arguments, cwd=folder, env=environment)

    return command


def assert_tags(command, *model, without=("torch", "yaml", "onnxruntime")):
    done = command("tag", *model, "--text", SENTENCE, without=without)
    (record,) = records(done.stdout)
    assert spans_of(record["entities"]) == SENTENCE_SPANS


def test_a_wheel_tags_and_trains_on_a_doccano_export(tmp_path):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 60_000_000
    command = installed(wheel, tmp_path)
    assert_tags(command)
    lines = (json.dumps({"text": d.text, "label": d.spans}) + "\n" for d in corpus(150))
    (tmp_path / "all.jsonl").write_text("".join(lines))
    for start in ([], ["--resources", "bundled"]):
        assert "1 thread" in command("train", "all.jsonl", "-o", "m", "--epochs", 4, *start).stderr
        assert (tmp_path / "cache/resources").exists() == bool(start)
        assert_tags(command, "m", without=("torch", "yaml", *([] if start else ["onnxruntime"])))


def test_a_git_url_tags(tmp_path):
    shutil.copytree(ROOT / "src", (repository := tmp_path / "repository") / "src")
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in ("init", "add -A", "commit -m all"):
        run("git", *author, *step.split(), cwd=repository)
    assert_tags(installed(f"git+{repository.as_uri()}", tmp_path))
