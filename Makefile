PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test soak lint bench pictures

run: .venv/.app
	$(BIN)/flashnn study

test: .venv/.dev
	$(BIN)/pytest -q -n auto

soak: .venv/.dev
	KILLS=200 PATTERNS=500 $(BIN)/pytest -q tests/safety

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict flashnn
	$(BIN)/lint-imports
	$(BIN)/flashnn check decks/

bench: .venv/.dev
	$(BIN)/python -m benchmarks $(PARTS)

pictures: .venv/.dev
	$(BIN)/python docs/make_screenshots.py
	$(BIN)/python docs/make_gallery.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "flashnn needs Python 3.15 or later; name one with PYTHON=python3.15")'
	$(PYTHON) -m venv .venv

.venv/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev]'
	touch $@ .venv/.app
