PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.run
	$(BIN)/termula serve $(ARGS)

test: .venv/.develop .venv/.libsvm
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/.develop
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	TERMULA_HOME=.venv/lint-home $(BIN)/mypy
	$(BIN)/lint-imports

.venv/.run: requirements.txt pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Termula needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/.develop: .venv/.run requirements-dev.txt
	grep -v -e '^-r' -e '^libsvm' requirements-dev.txt > .venv/requirements-dev.txt
	$(BIN)/python -m pip install --quiet --requirement .venv/requirements-dev.txt
	touch $@

# LIBSVM is compiled here. If it cannot be, its tests are skipped and the run says so; in CI they fail.
.venv/.libsvm: .venv/.develop
	-$(BIN)/python -m pip install --quiet $$(grep '^libsvm' requirements-dev.txt) 2> .venv/libsvm.log && touch $@
