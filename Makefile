PYTHON ?= python3
PORT ?= 8000
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check

.PHONY: run test check bench

run: .venv/requirements.txt
	@$(BIN)/python manage.py serve --port $(PORT)

test: .venv/requirements-dev.txt
	$(BIN)/python -m pytest --numprocesses auto

check: .venv/requirements-dev.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/requirements-dev.txt
	@$(BIN)/python -m tests.speed $(ONLY)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 15) else "Tellers needs Python 3.11 to 3.14. Name one: make run PYTHON=python3.14")'
	$(PYTHON) -m venv .venv

# The copy of a list marks that it is installed.
.venv/%.txt: %.txt requirements.txt | $(BIN)/python
	@echo "Installing the packages in $< into .venv" >&2
	@$(INSTALL) -r $<
	@cp $< $@
