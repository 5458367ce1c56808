# Each target does its own set-up. Override these as in `make run PORT=9000 TARGET="X86 AArch64" MANUALS=all`.
PYTHON ?= python3
LLVM ?= 19
TARGET ?= AMDGPU
MANUALS ?=
HOST ?= 127.0.0.1
PORT ?= 8000

BIN := .venv/bin
# A file's tests stay together, as they share fixtures.
PYTEST := $(BIN)/pytest --dist loadfile

.PHONY: run test check lint bench

run: .venv/has-webref
	exec $(BIN)/webref run $(LLVM) $(TARGET:%=--target %) $(MANUALS:%=--manual %) --host $(HOST) --port $(PORT)

# Only two processes, since each can index LLVM.
test: lint
	tests/get-chromium $(BIN)/python
	$(PYTEST) --numprocesses 2

# The linters, and the tests that need neither a real LLVM tree nor a browser.
check: lint
	$(PYTEST) --numprocesses 3 -m "not llvm and not browser"

lint: .venv/has-dev-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-dev-tools
	tests/get-chromium $(BIN)/python
	$(BIN)/python -m bench $(BENCH)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-webref: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/has-dev-tools: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@ .venv/has-webref
