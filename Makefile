PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: all setup test bench refresh

all: setup
	.venv/bin/dvc repro

setup: .venv/.installed

test: setup
	.venv/bin/pytest -n 2

bench: setup
	.venv/bin/python -m benchmarks

# After a merge that conflicts in dvc.lock or results/: both are made anew from the merged data.
refresh: setup
	rm -f dvc.lock
	.venv/bin/dvc repro
	git add dvc.lock results

# uv installs the pinned packages several times faster than pip.
.venv/.installed: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt uv
	.venv/bin/uv pip install --quiet --python .venv/bin/python --compile-bytecode --constraint constraints.txt --editable ".[dev]"
	touch $@
