PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := .venv/tools

.PHONY: run test lint schema

run: $(INSTALLED)
	$(BIN)/shorewalk-server $(ARGS)

test: $(TOOLS)
	$(BIN)/pytest -n 3 $(ARGS)

lint: $(TOOLS)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

schema: $(INSTALLED)
	$(BIN)/python -m shorewalk_protocol.schema > protocol/schema.json
	$(BIN)/python tests/page/depends_on.py > $(PAGE)/net/depends-on.js

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Shorewalk needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

$(TOOLS): requirements-dev.txt $(INSTALLED)
	$(BIN)/pip install --quiet --requirement requirements-dev.txt
	touch $@

include $(wildcard make/*.mk)
