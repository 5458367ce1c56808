# Each target does its own set-up. Override these as in `make run LLVM=19 TARGET="X86 AArch64" MANUALS=none`.
# Only make's own command line counts, since a shell can export these names: tcsh does so with HOST.
given = $(if $(findstring command line,$(origin $1)),$($1),$2)
override PYTHON := $(call given,PYTHON,python3)
override LLVM := $(call given,LLVM,)
override TARGET := $(call given,TARGET,AMDGPU)
override MANUALS := $(call given,MANUALS,)
override HOST := $(call given,HOST,127.0.0.1)
override PORT := $(call given,PORT,8000)
override BENCH := $(call given,BENCH,)

BIN := .venv/bin
TYPESCRIPT := .venv/typescript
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

lint: .venv/has-dev-tools .venv/has-typescript .venv/has-actionlint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	NODE_PATH=$(TYPESCRIPT)/lib/node_modules $(TYPESCRIPT)/bin/node tests/javascript/check.js
	sed -n '/^```yaml/,/^```$$/{/^```/!p;}' docs/sharing.md | .venv/actionlint/bin/actionlint -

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

# With Node.js, from conda-forge, in the way that LLVM's tools are installed.
.venv/has-typescript: | .venv/has-dev-tools
	$(BIN)/python webref/sources/conda.py .venv/conda install $(TYPESCRIPT) 'typescript=5.9'
	touch $@

# After TypeScript, as the two share a cache.
.venv/has-actionlint: | .venv/has-typescript
	$(BIN)/python webref/sources/conda.py .venv/conda install .venv/actionlint 'actionlint=1.7'
	touch $@
