PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

KERNEL := $(wildcard src/hanner/runtime/kernel/*.[ch]) src/hanner/runtime/kernel/build.py hatch_build.py
TARGETS := x86_64-linux aarch64-linux aarch64-macos.13.0 x86_64-windows

.PHONY: run test wheels

run: .venv/pipeline.installed
	@# A fresh clone has someone else's timings, and the same model would not replace them.
	@test -d data || rm -f metrics/speed.json
	.venv/bin/dvc repro
	.venv/bin/hanner tag data/model --text "王芳在北京参加了联合国的会议。"

test: .venv/dev.installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/pytest -n 2 --dist loadfile --no-loadscope-reorder

wheels: .venv/dev.installed
	for target in $(TARGETS); do HANNER_TARGET=$$target .venv/bin/hatchling build -t wheel || exit; done

.venv/%.installed: pyproject.toml constraints.txt $(KERNEL)
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[$*]"
	touch $@
