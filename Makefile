# The first of these Pythons that is supported makes .venv.
PYTHON ?= python3 python3.13 python3.12 python3.11 python3.14
# A Python is supported if every pinned package has a wheel for it.
# chardetng-py has one for 3.14 on Linux x86-64 alone.
IS_SUPPORTED := import platform, sys; \
	newest = (3, 14) if (sys.platform, platform.machine()) == ("linux", "x86_64") else (3, 13); \
	sys.exit(not (3, 11) <= sys.version_info[:2] <= newest)
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --numprocesses=logical --maxprocesses=6
AXE := axe-core@4.14.1

.PHONY: run test test-stress axe lint wheel-check bench simulations

run: .venv/runtime
	$(BIN)/python app.py $(ARGS)

test: .venv/tools axe
	$(PYTEST) -m "not stress" $(ARGS)

test-stress: .venv/tools
	$(PYTEST) -m stress $(ARGS)

axe: node_modules/.$(AXE)

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 lint --error-on-warnings

wheel-check: .venv/tools
	$(BIN)/python -m tests.installed

bench: .venv/tools
	$(BIN)/python -m benchmarks.fit
	$(BIN)/python -m benchmarks.page
	$(BIN)/python -m benchmarks.small
	$(BIN)/python -m benchmarks.tabs
	$(BIN)/python -m benchmarks.first_plot
	$(BIN)/python -m benchmarks.large

simulations: .venv/tools
	$(BIN)/python -m benchmarks.rank_rules
	$(BIN)/python -m benchmarks.cross_validation
	$(BIN)/python -m benchmarks.categories
	$(BIN)/python -m benchmarks.intervals
	$(BIN)/python -m benchmarks.groups
	$(BIN)/python -m benchmarks.alarms
	$(BIN)/python -m benchmarks.filling
	$(BIN)/python -m benchmarks.untidy

.venv/runtime: requirements.txt
	@for python in $(PYTHON); do \
		$$python -c '$(IS_SUPPORTED)' 2>/dev/null && exec $$python -m venv --clear .venv; \
	done; \
	echo "PCA Dashboard needs Python 3.11 to 3.13 (or 3.14 on Linux x86-64): install one, or use uv as README.md shows." >&2; \
	exit 1
	$(BIN)/python -m pip install --quiet --only-binary=:all: -r requirements.txt
	touch $@

.venv/tools: .venv/runtime requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@

# Without npm, make goes on, and the tests that need axe say that it is missing.
node_modules/.$(AXE):
	-npm install --prefix . --no-save --no-package-lock --ignore-scripts --no-audit --no-fund $(AXE) && touch $@
