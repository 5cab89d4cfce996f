import ast
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT

PIPELINES = {"pipeline": "dvc.yaml", "pipeline.pretraining": "pipeline/pretraining/dvc.yaml"}
STAGES = [
    pytest.param(package, stage, id=stage["cmd"].removeprefix("python -m "))
    for package, file in PIPELINES.items()
    for stage in yaml.safe_load((ROOT / file).read_bytes())["stages"].values()
]


def file_of(module):
    base = ROOT / "src" if module.startswith("hanner") else ROOT
    path = base.joinpath(*module.split("."))
    package = [path / "__init__.py"] * module.startswith("hanner.")
    return next(filter(Path.is_file, [path.with_suffix(".py"), *package]), None)


def imports(path):
    """Each name that a file imports, inside functions too, as `module.name`."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (f"{alias.name}." for alias in node.names)


def code_of(package, command):
    (name,) = (n for n in imports(file_of(f"{package}.__main__")) if n.endswith(f".{command}"))
    found, waiting = set(), [name.rpartition(".")[0] + "."]
    while waiting:
        name = waiting.pop()
        path = (name[-1] != "." and file_of(name)) or file_of(name.rpartition(".")[0])
        if path and path not in found and path.name != "errors.py":
            found.add(path)
            # These import the presets only to refuse a slip early, which changes no output.
            waiting += imports(path) if path.name != "params.py" else []
    return {path.relative_to(ROOT) for path in found}


@pytest.mark.parametrize(("package", "stage"), STAGES)
def test_a_stage_lists_all_the_code_that_it_imports(package, stage):
    code = code_of(package, stage["cmd"].split()[-1])
    assert len(code) > 3
    listed = set(stage["deps"])
    assert sorted(str(p) for p in code if not listed & {str(p), *map(str, p.parents)}) == []


@pytest.mark.parametrize("name", ["download", "convert", "lexicon", "glyphs", "pinyin"])
def test_a_change_to_the_loop_prepares_nothing_again(name):
    listed = yaml.safe_load((ROOT / "dvc.yaml").read_bytes())["stages"][name]["deps"]
    loop = file_of("hanner.training.loop").relative_to(ROOT)
    assert not set(listed) & {str(loop), *map(str, loop.parents)}


LAYERS = [
    {"errors", "document", "scheme"},
    {"files"},
    {"corpus"},
    {"features"},
    {"runtime", "rules", "model"},
    {"tagging"},
    {"evaluation", "serving"},
    {"training"},
    {"cli"},
]


def test_imports_run_one_way():
    height = {package: number for number, layer in enumerate(LAYERS) for package in layer}
    upward = []
    for path in (source := ROOT / "src/hanner").glob("*/**/*.py"):
        own = path.relative_to(source).parts[0]
        for name in imports(path):
            top, other = name.split(".")[:2]
            if top == "pipeline" or (top == "hanner" and other in height.keys() - {own}):
                is_hidden = other == "model" and own not in ("training", "cli")
                if top == "pipeline" or height[other] >= height[own] or is_hidden:
                    upward.append(f"{path.relative_to(source)} imports {name}")
    assert upward == []
