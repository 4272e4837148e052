PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
apt_install = { [ "$$(id -u)" = 0 ] && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(1); }

.PHONY: demo ui install postgres test check chaos drift chromium page check-page bench bench-warehouse docs
.PHONY: check-pins test-oldest test-celery test-form

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]'
	touch $@

# As root on Debian this installs a missing server; anywhere else it says what to install.
postgres: install
	@$(BIN)/python -c 'from harness.postgres import find_binaries; find_binaries()' || $(call apt_install,postgresql)

# The interop tests run PyPI's own `bollhav`, which must never share our environment.
.venv-namesake/.installed: | $(VENV)/.installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-namesake
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-namesake/bin/python bollhav==3.2.1 'psycopg[binary]' polars
	touch $@

chaos: postgres
	$(BIN)/python -m harness.chaos $(ARGS)

# 2,000 histories, or as in `make drift ARGS="--seed 17 --histories 1"`.
drift: postgres
	$(BIN)/python -m harness.drift $(ARGS)

chromium: install
	@$(BIN)/python -c 'from harness.browser import find_chromium; find_chromium()' || $(call apt_install,chromium)

# The built page is committed, so only those who change gui/ need Node.
gui/node_modules/.package-lock.json: gui/package-lock.json
	npm --prefix gui ci --no-audit --no-fund

page: gui/node_modules/.package-lock.json
	npm --prefix gui run build

check-page: gui/node_modules/.package-lock.json
	npm --prefix gui run check
	npm --prefix gui run build -- --outDir ../build/page
	@diff --recursive --brief build/page bollhav/gui/static || { echo 'The built page is out of date: run `make page`.'; false; }

demo: postgres
	@$(BIN)/python -m harness.demo

ui: postgres
	@$(BIN)/python -m harness.ui

test: chromium postgres .venv-namesake/.installed
	$(BIN)/pytest --numprocesses 2 --dist loadfile

check-pins: install
	$(BIN)/python -m harness.pins

.venv-oldest/.installed: pyproject.toml harness/pins.py | $(VENV)/.installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-oldest
	$(BIN)/python -m harness.pins 3.2.0 > .venv-oldest/pins.txt
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-oldest/bin/python --constraints .venv-oldest/pins.txt --editable '.[dev]'
	touch $@

# The provider's tests on the oldest Airflow that we support, under its pins.
test-oldest: postgres .venv-oldest/.installed
	.venv-oldest/bin/pytest tests/provider tests/e2e/test_scheduler.py $(ARGS)

.venv-celery/.installed: pyproject.toml | $(VENV)/.installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-celery
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-celery/bin/python --editable '.[dev]' 'apache-airflow[celery,git,redis]'
	touch $@

test-celery: postgres .venv-celery/.installed
	@$(BIN)/python -c 'from harness.redis import find_redis; find_redis()' || $(call apt_install,redis-server)
	.venv-celery/bin/pytest tests/e2e/on_celery.py $(ARGS)

test-form: chromium postgres
	$(BIN)/pytest tests/e2e/form_in_browser.py $(ARGS)

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# MkDocs reads the source without importing it, so it needs none of our dependencies.
.venv-docs/.installed: pyproject.toml | $(VENV)/.installed
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-docs
	$(BIN)/uv pip install --quiet --python .venv-docs/bin/python --group docs
	touch $@

# The manual, in build/docs. It fails on a broken link, and on a public name with no docstring.
docs: .venv-docs/.installed
	PATH=$(CURDIR)/.venv-docs/bin:$$PATH mkdocs build --strict

# ARGS picks cases and options, as in `make bench ARGS="idle window --no-peers"`.
bench: postgres
	@$(BIN)/python -m benchmarks $(ARGS)

bench-warehouse: postgres
	@$(BIN)/python -m benchmarks.warehouse
