# Each target sets up .venv with nothing but Python 3.11 or newer.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
LOWEST ?= $(VENV)-lowest

.PHONY: run test test-lowest lint constraints

run: $(VENV)/.run
	@$(BIN)/xlbench run $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n auto $(ARGS)

# The lowest versions that pyproject.toml allows. They have wheels for Python 3.11 and 3.12 only.
test-lowest: $(LOWEST)/.dev
	$(LOWEST)/bin/pytest -n auto $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pin the newest versions that pyproject.toml allows. Scores may move: run `xlbench verify` afterwards.
constraints: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --extra test --extra lint --universal --python-version 3.11 \
		--fork-strategy fewest --upgrade --no-header --no-annotate --quiet --output-file constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(BIN)/uv: | $(BIN)/python
	$(BIN)/pip install --quiet uv

INSTALL = $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

$(VENV)/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) . >&2
	@touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[test,lint]'
	@touch $@ $(VENV)/.run

# In two steps, so that the test tools are recent and cannot raise a version.
$(LOWEST)/.dev: pyproject.toml | $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile pyproject.toml --extra cluster --resolution lowest-direct --python $(LOWEST) \
		--quiet --output-file $(LOWEST)/versions.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/versions.txt --editable '.[test]'
	@touch $@
