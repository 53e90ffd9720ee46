PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := .venv/tools
FUZZER := .venv/fuzzer
NEED := @sh make/need.sh
PIP_INSTALL := @echo "Installing with pip into .venv. pip keeps its downloads in your home folder's cache." && $(BIN)/pip install --quiet
NPM_CI := echo "Installing with npm into node_modules. npm keeps its downloads in your home folder's cache." && npm ci --no-audit --no-fund
# The tests start hundreds of Python processes. Without cached bytecode, each would compile all of Shorewalk.
unexport PYTHONDONTWRITEBYTECODE

# Every target that is a plain word is a command, not a file. `make help` lists those with a "##" comment.
.PHONY: $(shell sed -n 's/^\([a-z-]*\):.*/\1/p' Makefile)

## Running

run: $(INSTALLED) current-page ## Start the server (plain `make` does this)
	$(BIN)/shorewalk-server $(ARGS)

demo: $(INSTALLED) ## Watch a match and a puzzle that outlive their server
	$(BIN)/python examples/demo.py $(ARGS)

cluster: $(INSTALLED) current-page ## Start several servers on one Redis, behind nginx
	$(BIN)/python -m deploy.cluster $(ARGS)

arena: $(INSTALLED) ## Let the house bots play one another
	$(BIN)/shorewalk arena house --games 100 --seed 1 --no-records $(ARGS)

help: ## List these targets. ARGS="..." passes arguments to what a target runs
	@awk -F ':.*## ' '/^## / { print "\n" substr($$0, 4) } /^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' Makefile

## Every change

PAGE := client/web
TEST_TOOLS := tests/page/tools

test: $(TOOLS) cluster-programs page-tools ## Run the tests, installing what they need
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

test-long: $(TOOLS) cluster-programs page-tools ## Run the long scenarios, which `make test` leaves out
	$(BIN)/pytest -n 3 --dist worksteal -m "long and not slow" $(ARGS)

lint: $(TOOLS) lint-page ## Check style, types and imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python make/import_cycles.py

lint-page: page-packages ## The same, for the JavaScript only
	cd $(PAGE) && npm run --silent lint
	cd $(PAGE) && node_modules/.bin/biome lint --error-on-warnings --config-path . $$(find ../../bench ../../examples ../../tests -name node_modules -prune -o -name '*.js' -print -o -name '*.mjs' -print)

format: $(TOOLS) format-page ## Format the Python and the page, and sort their imports
	$(BIN)/ruff check --select I --fix --quiet
	$(BIN)/ruff format

format-page: page-packages ## The same, for the page only
	cd $(PAGE) && npm run --silent format

## Long checks

SEEDS ?= 25000
FUZZ_TARGETS ?= json msgpack connection challenge area record link backup
FUZZ_SECONDS ?= 60

soak: soak-limits soak-simulation soak-kills soak-failovers ## Run the four soaks

soak-limits: $(TOOLS) ## Play a game beside clients that press on every limit
	$(BIN)/pytest -m slow -q -s tests/soak/test_neighbours.py tests/soak/test_visits.py tests/soak/test_busy_engines.py tests/soak/test_sending.py $(ARGS)

soak-simulation: $(TOOLS) ## Simulate crashes and lost messages, from SEEDS seeds
	$(BIN)/python -m tests.simulation --seeds $(SEEDS)

soak-kills: $(TOOLS) ## Kill real servers, and fill and damage their stores
	$(NEED) redis-server redis-server
	$(BIN)/pytest -n 3 --dist loadgroup -m "slow or not slow" -rPs tests/soak/test_kills.py tests/end_to_end/test_club_kills.py \
		tests/end_to_end/test_full_disk.py tests/end_to_end/test_damaged_store.py tests/client/bots/test_standing.py

soak-failovers: $(TOOLS) ## Let Sentinel replace Redis's primary 50 times under load
	$(NEED) redis-server redis-server
	$(BIN)/pytest -m slow -q -s tests/soak/test_failovers.py

fuzz: $(FUZZER) ## Fuzz each of FUZZ_TARGETS for FUZZ_SECONDS
	for target in $(FUZZ_TARGETS); do echo "Fuzzing $$target"; $(BIN)/python -m tests.fuzz.run $$target $(FUZZ_SECONDS) || exit 1; done

page-sweep: $(TOOLS) page-tools ## Check every screen, size and language, and leave screenshots in build/screens
	@fc-list :lang=ja | grep -q . || echo "Install fonts-noto-cjk to see Chinese, Japanese and Korean."
	$(BIN)/pytest -n 2 -m slow tests/page/test_screens.py tests/page/test_clubs.py $(ARGS)

page-monkey: $(TOOLS) page-tools ## Use the page at random, from MONKEY_SEEDS such as 7 or 1-20
	$(BIN)/pytest -m slow tests/page/test_monkey.py $(ARGS)

page-browsers: $(TOOLS) ## Do the main jobs in Firefox and WebKit
	$(NEED) firefox-esr firefox-esr
	$(NEED) WebKitWebDriver webkit2gtk-driver
	$(NEED) xvfb-run xvfb xauth
	$(BIN)/pytest -m slow tests/page/test_other_browsers.py $(ARGS)

WINDOWS := build/windows

windows: $(TOOLS) $(WINDOWS)/libraries $(WINDOWS)/python/bcryptprimitives.dll ## Run the server and the client on Windows' Python, under Wine
	$(NEED) wine wine wine64
	$(BIN)/pytest -m slow tests/windows $(ARGS)

OTHER_REDIS := build/redis-server build/valkey-server

other-redis: $(TOOLS) $(OTHER_REDIS) ## Run the tests of Redis, and its failovers, on the newest Redis and Valkey
	for each in $(OTHER_REDIS); do $$each/bin/redis-server --version && PATH="$(CURDIR)/$$each/bin:$$PATH" \
		$(BIN)/pytest -m "slow or not slow" -rP tests/server/stores tests/end_to_end/test_cluster*.py tests/soak/test_failovers.py $(ARGS) || exit 1; done

arena-errors: $(TOOLS) ## Simulate how often the arena's sequential test errs
	$(BIN)/pytest -m slow -q -s tests/client/bots/test_sequential.py $(ARGS)

published: $(TOOLS) ## Check the 4 Shore engine against published results
	$(BIN)/pytest -m slow tests/server/engines/four_shore $(ARGS)

## Benchmarks

# Colyseus needs Node 22. Where the system's is older and micromamba is at hand, the benchmark gets one of its own.
BENCH_NODE := build/node
BENCH_PATH := PATH="$(CURDIR)/$(BENCH_NODE)/bin:$$PATH"

bench: bench-serving bench-page bench-waiting ## Measure the server, the engine, the dealing of puzzles and the learning environment
	$(BIN)/python -m bench.engine
	$(BIN)/python -m bench.deal
	$(BIN)/python -m bench.environment
	$(BIN)/python -m bench.bots

bench-page: $(TOOLS) page-tools current-page ## Count the round trips from a watch link to its board
	$(BIN)/python -m bench.page

bench-waiting: $(TOOLS) page-tools current-page ## Time each command's start, a move through the library, and the first screen
	$(BIN)/python -m bench.waiting $(ARGS)

bench-serving: $(TOOLS) bench-tools ## Measure the server beside others
	$(BENCH_PATH) $(BIN)/python -m bench.serving $(ARGS)

## Generated files

BOOKMAKING := shorewalk_server.games.four_shore.engine.bookmaking
BOOKLET = mkdir -p build && $(BIN)/python -m $(2) > build/booklet.py && mv build/booklet.py protocol/shorewalk_protocol/$(1)/booklet.py

schema: $(INSTALLED) page-packages ## Write the schema, and the page's files that follow from the protocol
	$(BIN)/python -m shorewalk_protocol.schema > protocol/schema.json
	node $(PAGE)/tools/from-schema.mjs $(PAGE)/src

page: ## Build the bundle that the server sends from the page's sources
	$(PYTHON) make/page.py --force

book: $(INSTALLED) build/solve_waves build/solve_windless ## Compute the 4 Shore engine's opening books, and the positions for `grade`
	$(BIN)/python -m $(BOOKMAKING).waves build/solve_waves
	$(BIN)/python -m $(BOOKMAKING).windless build/solve_windless
	$(BIN)/python make/solved_positions.py

booklet: $(INSTALLED) ## Compute the booklets of Walk the Dog's challenges and 4 Shore's exercises
	$(call BOOKLET,walk_the_dog,shorewalk_server.games.walk_the_dog.engine.booklet)
	$(call BOOKLET,four_shore,$(BOOKMAKING).booklet)

page-pictures: $(TOOLS) page-tools current-page ## Take the manual's pictures of the page
	$(BIN)/python -m tests.page.pictures

# Set-up, which the targets above ask for.

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Shorewalk needs Python 3.11 or later: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP_INSTALL) --editable .
	touch $@

$(TOOLS): requirements-dev.txt $(INSTALLED)
	$(PIP_INSTALL) --requirement requirements-dev.txt
	touch $@

# Apart from the other tools, because on most platforms it needs a compiler.
$(FUZZER): $(TOOLS)
	$(PIP_INSTALL) 'atheris>=3'
	touch $@

current-page:
	@$(PYTHON) make/page.py

cluster-programs:
	$(NEED) redis-server redis-server
	$(NEED) nginx nginx-light
	$(NEED) faketime faketime

# Installs the packages of the folder $(1), unless they are those of its lock file already.
NODE_PACKAGES = cmp -s $(1)/package-lock.json $(1)/node_modules/installed.json || ! command -v npm >/dev/null || \
	(cd $(1) && $(NPM_CI) --silent && cp package-lock.json node_modules/installed.json)

page-packages:
	$(NEED) npm nodejs npm
	@$(call NODE_PACKAGES,$(PAGE))

node-tools: page-packages
	@$(call NODE_PACKAGES,$(TEST_TOOLS))

page-tools: node-tools
	$(NEED) chromium-headless-shell chromium-headless-shell fonts-dejavu-core
	$(NEED) chromium chromium

bench-tools:
	$(NEED) redis-server redis-server
	$(NEED) npm nodejs npm
	@$(BENCH_PATH) node -e 'process.exit(+(parseInt(process.versions.node) < 22))' 2>/dev/null || \
		! command -v micromamba >/dev/null || micromamba create --quiet --yes -p $(CURDIR)/$(BENCH_NODE) -c conda-forge 'nodejs>=22'
	@test bench/node/node_modules/.package-lock.json -nt bench/node/package-lock.json || \
		(export $(BENCH_PATH) && cd bench/node && $(NPM_CI) --ignore-scripts --loglevel=error)

# Valkey's package has a program named redis-server too.
$(OTHER_REDIS):
	micromamba create --quiet --yes -p $(CURDIR)/$@ -c conda-forge $(@F)

$(WINDOWS)/python:
	micromamba create --quiet --yes -p $(CURDIR)/$@ --platform win-64 -c conda-forge python=3.12

$(WINDOWS)/python/bcryptprimitives.dll: tests/windows/bcryptprimitives.def | $(WINDOWS)/python
	$(NEED) x86_64-w64-mingw32-ld binutils-mingw-w64-x86-64
	x86_64-w64-mingw32-ld --dll --entry 0 -o $@ $<

# uv, because pip would choose the dependencies by this system's markers, and so ask for uvloop.
$(WINDOWS)/libraries: pyproject.toml | $(TOOLS) $(WINDOWS)/python
	rm -rf $@
	$(BIN)/uv pip install --quiet --python $(BIN)/python --target $@ --python-platform windows --python-version 3.12 -r pyproject.toml

build/solve_%: server/shorewalk_server/games/four_shore/engine/bookmaking/solve_%.c
	mkdir -p build
	$(CC) -O3 -march=native -Wall -Wextra -o $@ $<
