PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
READY_WITH_EXTRAS := .venv/.ready-with-extras
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: cross bench-contests all check watch size test test-all lint format study explain play bench bench-shrink bench-fill bench-sites bench-loop bench-page bench-holes bench-workspaces clean help

all: check ## check the OVOXO candidates and write submission.py
	@$(BIN)/golf submission

check: $(READY) ## judge every candidate in solutions/
	@$(BIN)/golf check

watch: $(READY) ## judge a candidate each time that it is saved
	@$(BIN)/golf check --watch

size: $(READY) ## show sizes against the limit
	@$(BIN)/golf size

# Tests start golf many times, and with PYTHONDONTWRITEBYTECODE each start would compile it anew.
test: lint ## run ruff, mypy, import-linter and pytest
	$(BIN)/python -m compileall -q harness tools
	$(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

test-all: test ## run the slow tests too
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

cross: $(READY) ## build the C for Linux and macOS, on x86-64 and Arm64, with warnings as errors
	$(BIN)/python hatch_build.py

lint: $(READY_WITH_EXTRAS) ## run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: $(READY) ## format the code
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

study: $(READY_WITH_EXTRAS) ## study tic-tac-toe; graphs go to GRAPHS (default build/study)
	@$(BIN)/python reference/study.py $(or $(GRAPHS),build/study)

explain: $(READY) ## show each move's outcome: make explain BOARD=OOX/OX_/__X
	@$(BIN)/python reference/explain.py "$(BOARD)"

play: $(READY) ## play the engine; optional SIDE=O DEPTH=2 BOARD=X__/___/___
	@$(BIN)/python reference/play.py $(if $(SIDE),--side "$(SIDE)") $(if $(DEPTH),--depth "$(DEPTH)") $(if $(BOARD),--board "$(BOARD)")

bench: $(READY) ## measure check, minify and pack (minutes)
	$(BIN)/python benchmarks/judging.py
	$(BIN)/python benchmarks/shortening.py
	$(BIN)/python benchmarks/packing.py

bench-shrink: $(READY) ## measure golf shrink (a minute for each program)
	$(BIN)/python benchmarks/shrinking.py $(ARGS)

bench-fill: $(READY) ## measure golf fill on planted expressions, and beside pysearch with ARGS=CLONE (minutes)
	$(if $(ARGS),$(BIN)/python benchmarks/pysearch.py $(ARGS))
	$(BIN)/python benchmarks/filling.py
	$(BIN)/python benchmarks/magic.py

bench-sites: $(READY) ## judge other people's programs: ARGS="--championship CLONE --kattis CLONE"
	$(BIN)/python benchmarks/sites.py $(ARGS)

bench-loop: $(READY) ## measure show, run and check in a workspace of 400: ARGS=CLONE
	$(BIN)/python benchmarks/loop.py $(ARGS)

bench-page: $(READY) ## measure golf serve in Chromium: ARGS=CLONE
	$(BIN)/python benchmarks/page.py $(ARGS)

bench-holes: $(READY) ## shrink code.golf holes that take arguments: ARGS=WORKSPACE
	$(BIN)/python benchmarks/arguments.py $(ARGS)

bench-contests: $(READY) ## check and shrink real contest problems: ARGS="CLONES --shrink 20"
	$(BIN)/python benchmarks/contests.py $(ARGS)

bench-workspaces: $(READY_WITH_EXTRAS) ## measure workspaces: ARGS="--championship CLONE --growth --cluster 60"
	$(BIN)/python benchmarks/workspaces.py $(ARGS)

clean: ## remove .venv and build products; .golf/ and submission.py stay
	rm -rf .venv build dist .mypy_cache .ruff_cache .pytest_cache .hypothesis

help: ## list these targets
	@awk -F':.*## ' '/^[a-z-]+:.*## /{printf "make %-13s %s\n", $$1, $$2}' Makefile

$(READY): pyproject.toml constraints.txt hatch_build.py $(wildcard tools/golf_tools/*/*.[ch] tools/golf_tools/*/*/*.[ch])
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "golfbench needs Python 3.11 or newer: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) -e '.[dev]'
	@touch $@

$(READY_WITH_EXTRAS): $(READY)
	$(INSTALL) -e '.[study,cluster]'
	@touch $@
