PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench train calibrate

run: .venv/run.installed
	$(BIN)/python -m core.cli serve

test: .venv/dev.installed
	$(BIN)/python -m pytest

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.installed
	$(BIN)/python -m tests.bench

train: .venv/train.installed
	$(BIN)/python -m training.train

calibrate: .venv/train.installed
	$(BIN)/python -m tests.bench.calibrate

.venv/run.installed: requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/dev.installed: .venv/run.installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

.venv/train.installed: .venv/dev.installed training/requirements.txt
	$(BIN)/python -m pip install --quiet -r training/requirements.txt
	touch $@
