PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install postgres test check chaos

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]'
	touch $@

# As root on Debian this installs a missing server; anywhere else it says what to install.
postgres: install
	@$(BIN)/python -c 'from harness.postgres import find_binaries; find_binaries()' || \
	{ [ "$$(id -u)" = 0 ] && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql; }

# The interop tests run PyPI's own `bollhav`, which must never share our environment.
.venv-namesake/.installed: | $(VENV)/.installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-namesake
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-namesake/bin/python bollhav==3.2.1 'psycopg[binary]' polars
	touch $@

chaos: postgres
	$(BIN)/python -m harness.chaos $(ARGS)

test: postgres .venv-namesake/.installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
