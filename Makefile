# Needs Python 3.11 or later, make and a C compiler. Everything else goes into $(VENV).
PYTHON ?= python3
VENV ?= .venv
TESTS ?= tests
ARGS ?=
JOBS ?= auto
POSTGRES_VERSIONS = 14 15 16 17 18

BIN = $(VENV)/bin
PYTEST = $(BIN)/python -m pytest --numprocesses=$(JOBS) --maxprocesses=4 --dist=loadfile $(ARGS)
KERNELS = $(shell find src -name '_[a-z]*.py' -o -name '*.pxd' -o -name '*.h')
TOOLS = $(VENV)/.extra-dev

.PHONY: demo sandbox test lint docs test-all-versions test-checked test-asan bench clean
.PHONY: wheel-windows test-windows check-macos
.PHONY: deb wheel spark-cluster test-spark test-spark-cluster bench-spark

demo: $(VENV)/.compiled
	@$(BIN)/pg-assoc sandbox --demo

sandbox: $(VENV)/.compiled
	@$(BIN)/pg-assoc sandbox

test: $(VENV)/.compiled $(TOOLS)
	$(PYTEST) $(TESTS)

# The report's scripts need Node.js 18 or later for this.
lint: $(TOOLS) node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	node_modules/.bin/biome ci --error-on-warnings

# Writes the manual as a site, to build/docs/site. A broken link or anchor fails it.
docs: $(VENV)/.extra-docs
	rm -rf build/docs && mkdir -p build/docs/pages/docs
	cp README.md CHANGELOG.md LICENSE build/docs/pages
	cp docs/*.md docs/*.png docs/site.css build/docs/pages/docs
	cp docs/zensical.toml docs/site_examples.py build/docs
	$(BIN)/python -m zensical build --strict --config-file build/docs/zensical.toml
	$(BIN)/python docs/site_check.py build/docs/site
	@echo "To read and search it: $(PYTHON) -m http.server --bind 127.0.0.1 --directory build/docs/site"

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

test-all-versions: $(VENV)/.compiled $(TOOLS)
	for version in $(POSTGRES_VERSIONS); do \
	    PG_ASSOC_TEST_PG=$$version $(PYTEST) $(TESTS) || exit; \
	done

test-checked: build-checked $(TOOLS)
	PG_ASSOC_BUILD=checked PYTHONPATH="$(CURDIR)/build/checked/site" $(PYTEST) $(TESTS)

# Python itself leaks at exit. --capture=sys lets a report through when the process aborts.
# The sanitizer must find libstdc++ as it starts, or Arrow's first exception aborts. A server starts
# without the sanitizer and cannot load this build, so the tests of SQL are left to test-checked.
test-asan: build-asan $(TOOLS)
	PG_ASSOC_BUILD=asan PYTHONPATH="$(CURDIR)/build/asan/site" PYTHONMALLOC=malloc \
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $$($(CC) -print-file-name=libstdc++.so.6)" \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 $(PYTEST) --capture=sys \
	    tests/core tests/python tests/postgres/test_array_text.py -m 'not in_backend'

# Both build in a copy, with nothing of this checkout's own builds.
SOURCES = LICENSE MANIFEST.in README.md CHANGELOG.md pyproject.toml setup.py debian docs sql src
copy_sources = rm -rf $(1) && mkdir -p $(1) dist && tar c --exclude='*.so' --exclude=__pycache__ \
    --exclude='*.egg-info' $(SOURCES) | tar x -C $(1)
PG_MAJOR ?= $(shell ls /usr/lib/postgresql | sort -n | tail -1)

deb:
	$(if $(PG_MAJOR),,$(error no PostgreSQL is installed: name one, as in PG_MAJOR=17))
	$(call copy_sources,build/deb/source)
	sed s/PGVERSION/$(PG_MAJOR)/ debian/control.in > build/deb/source/debian/control
	cd build/deb/source && dpkg-buildpackage --build=binary --no-sign --no-pre-clean
	mv build/deb/*.deb dist/

wheel: $(TOOLS)
	$(call copy_sources,build/wheel)
	$(BIN)/python -m build --wheel build/wheel
	PATH="$(abspath $(BIN)):$$PATH" auditwheel repair --wheel-dir dist build/wheel/dist/*.whl

# These two need Debian's gcc-mingw-w64-x86-64-win32, and the second also wine and wine64.
wheel-windows: $(VENV)/.compiled $(TOOLS)
	$(BIN)/python -m testbed.cross wheel-windows

WINDOWS_TESTS ?= tests/core tests/python $(addprefix tests/cli/test_,mine.py questions.py platforms.py)
test-windows: wheel-windows
	$(BIN)/python -m testbed.cross test-windows $(ARGS) $(WINDOWS_TESTS)

check-macos: $(VENV)/.compiled $(TOOLS) $(VENV)/.extra-macos
	$(BIN)/python -m testbed.cross check-macos

bench: $(VENV)/.compiled $(TOOLS) $(VENV)/.extra-bench $(VENV)-peers/.installed
	PG_ASSOC_PEERS_PYTHON=$(VENV)-peers/bin/python $(BIN)/python -m benchmarks $(ARGS)

$(VENV)-peers/.installed: benchmarks/peers.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	@touch $@

# These four need Java 17 or later.
spark-cluster: $(VENV)/.compiled $(VENV)/.extra-spark
	@exec $(BIN)/python -m testbed.spark_cluster

test-spark: $(VENV)/.compiled $(TOOLS) $(VENV)/.extra-spark
	$(PYTEST) --long --numprocesses=0 tests/spark

test-spark-cluster: $(VENV)/.compiled $(TOOLS) $(VENV)/.extra-spark
	PG_ASSOC_TEST_SPARK=cluster $(PYTEST) --long --numprocesses=0 tests/spark

bench-spark: $(VENV)/.compiled $(VENV)/.extra-spark
	$(BIN)/python -m benchmarks $(or $(ARGS),spark_scaling mllib)

clean:
	rm -rf build dist $(VENV) $(VENV)-* node_modules src/*.egg-info
	find src -name '*.so' -delete

# A whole copy of the package, so that the release build in src/ is left alone.
build-%: $(VENV)/.installed
	mkdir -p build/$*/site && find build/$*/site -type f ! -name '*.so' -delete
	PG_ASSOC_BUILD=$* $(BIN)/python setup.py --quiet build --build-lib build/$*/site

# Prints the list under some keys of pyproject.toml, for pip: `pip install .[dev]` would recompile.
listed = $(BIN)/python -c 'import tomllib; \
    print(*tomllib.load(open("pyproject.toml", "rb"))$(1), sep="\n")'

$(VENV)/.installed: pyproject.toml setup.py
	$(PYTHON) -m venv $(VENV)
	@$(call listed,["build-system"]["requires"]) > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	@touch $@ $(VENV)/.compiled

$(VENV)/.extra-%: $(VENV)/.installed
	@$(call listed,["project"]["optional-dependencies"]["$*"]) > $@.txt
	$(BIN)/pip install --quiet --requirement $@.txt
	@touch $@

# make read this file's age before pip compiled everything, so find asks again.
$(VENV)/.compiled: $(KERNELS) | $(VENV)/.installed
	@[ -z "$$(find $(KERNELS) -newer $@)" ] || $(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@
