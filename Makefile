PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs

demo: .venv/.core
	mkdir -p demo
	$(BIN)/parasift filter examples/rewrites.csv -o demo/judged.csv --report demo/report.html

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

docs: .venv/.core
	$(BIN)/python docs/make_reference.py > docs/commands.md

.venv/.core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.core
	$(BIN)/python -m pip install --quiet --group dev --editable '.[all]'
	touch $@
