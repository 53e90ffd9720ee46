FUZZ_TARGETS ?= json msgpack connection challenge area record link backup
FUZZ_SECONDS ?= 60
FUZZER := .venv/fuzzer

.PHONY: fuzz soak-limits

fuzz: $(FUZZER)
	for target in $(FUZZ_TARGETS); do echo "Fuzzing $$target"; $(BIN)/python -m tests.fuzz.run $$target $(FUZZ_SECONDS) || exit 1; done

# Apart from the other tools, because on most platforms it needs a compiler.
$(FUZZER): $(TOOLS)
	$(BIN)/pip install --quiet 'atheris>=3'
	touch $@

soak: soak-limits

soak-limits: $(TOOLS)
	$(BIN)/pytest -m slow -q -s tests/soak/test_neighbours.py tests/soak/test_visits.py tests/soak/test_busy_engines.py tests/soak/test_sending.py $(ARGS)
