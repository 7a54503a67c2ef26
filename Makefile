PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run demo test lint wheel pin

run: .venv/run.stamp
	@exec $(BIN)/readworthy serve

demo: .venv/run.stamp
	@exec $(BIN)/readworthy demo

test: .venv/dev.stamp
	@scripts/install-test-programs
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/dev.stamp
	@scripts/install-test-programs
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run lint

wheel: .venv/dev.stamp
	$(BIN)/python -m build --wheel

# Needs uv. Markers keep the pins valid on every supported Python and system.
pin:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-header --no-annotate pyproject.toml -o constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Readworthy needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing packages into .venv; the first time takes a minute or so."
	@$(INSTALL) .
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing packages and test tools into .venv."
	@$(INSTALL) '.[test,lint]'
	@touch $@ .venv/run.stamp
