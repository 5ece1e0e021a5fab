PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock

# The tests start Python hundreds of times, and without bytecode on disk each start compiles Firstline again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install install-dev test lint lint-console format protos lock settings bench

demo: .venv/.plain
	@$(BIN)/firstline demo $(ARGS)

install: .venv/.plain

install-dev: .venv/.dev node_modules/.package-lock.json

test: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python scripts/protos.py lint $(AGAINST)

# This alone needs Node.
lint-console: .venv/.dev node_modules/.package-lock.json
	PATH="$(CURDIR)/$(BIN):$$PATH" npm run --silent lint

format: .venv/.dev
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

protos: | .venv/.dev
	$(BIN)/buf format --write
	$(BIN)/python scripts/protos.py generate

# Firstline beside its peers, which it installs outside the checkout. DATA is the folder of the conversation sets.
bench: .venv/.dev
	@test -d "$(DATA)/mtrag-cloud" || { echo "Name the folder that holds the sets: make bench DATA=... (docs/speed.md)"; exit 1; }
	for name in rerank.peers retrieve.side_by_side retrieve.ingest retrieve.first_token; do \
		$(BIN)/python -m benchmarks.$$name "$(DATA)" || exit 1; \
	done

# Pins what the development environment holds now, and checks the pins' licences and wheels.
lock:
	$(BIN)/python -m scripts.lock
	$(BIN)/python -m scripts.check_lock

# Writes docs/settings.md from the settings classes.
settings: | .venv/.dev
	$(BIN)/python -m scripts.settings_reference

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --ignore-scripts

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Firstline needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.plain: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing Firstline into .venv"
	@$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml requirements.lock | $(BIN)/python
	@echo "Installing Firstline and its development tools into .venv"
	@$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.plain

-include deploy/deploy.mk
