PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: run test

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

.venv/%.installed: pyproject.toml constraints.txt
	test -d .venv || $(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[$*]"
	touch $@
