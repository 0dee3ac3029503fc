PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PYTEST := $(BIN)/python -m pytest -n auto --dist loadgroup

# The tests start Python hundreds of times, and each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run quick test test-all hub-test firefox-test windows-test lint lock

run: $(READY)
	$(BIN)/arena demo demo

quick: $(READY)
	$(PYTEST) -q -m "not slow and not thorough" tests

# In the order of collection the longest files come first, so the workers finish together.
test: $(READY)
	$(PYTEST) --no-loadscope-reorder

test-all: test

# As root: it makes, and then removes, three system accounts. See docs/jupyterhub.md.
hub-test:
	$(PYTHON) tests/hub/round_trip.py

# A student's journey on the site in Firefox. Where that is missing, it installs Debian's: run as root.
firefox-test: $(READY)
	command -v firefox-esr || command -v firefox || apt-get install -y --no-install-recommends firefox-esr
	test -d .venv/marionette || $(BIN)/python -m pip install --quiet --target .venv/marionette marionette_driver==3.8.0
	$(BIN)/python -m pytest --tb=short -o pythonpath="tests/support tests/support/shadows .venv/marionette" tests/browser/firefox_journey.py

# A student's and an instructor's path on Windows' Python, under Wine. It needs micromamba; where
# Wine is missing, it installs Debian's: run as root.
windows-test: $(READY)
	tests/windows/install.sh
	$(BIN)/python -m pytest --tb=short tests/windows/journeys.py $(ONLY)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(READY): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-deps --no-compile -r requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps -e .
	@# pip would compile on one core, and other packages' tests too. Not every file is Python 3.
	@$(BIN)/python -m compileall -qq -j 0 -x '/(tests?|typeshed|_vendored)/' .venv/lib || true
	touch $@

# Needs uv. Run it after changing the dependencies in pyproject.toml.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--no-header --no-annotate pyproject.toml -o requirements.lock
