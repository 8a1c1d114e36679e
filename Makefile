# Each target sets up what it needs in .venv. Needs Python 3.11 or later, Rust and a C++ compiler.
PYTHON ?= python3
BIN := .venv/bin
SOURCES := pyproject.toml Cargo.toml Cargo.lock $(shell find rust -name '*.rs' -o -name '*.toml')
LANGUAGES := nl en fr

TRANSLATOR ?= python -m bench.translation.hugging_face google/flan-t5-base \
    --prefix 'translate French to English: ' --dtype int8
VECTORS ?= nl_core_news_md

.PHONY: example test fuzz lint bench peers packs accuracy french-paper dutch-paper need-data

example: .venv/run.installed
	$(BIN)/fstnorm normalize examples/messages.txt

test: .venv/test.installed
	scripts/install-test-tools
	cargo test --workspace --locked
	$(BIN)/pytest -q -rfEs

fuzz: .venv/test.installed
	$(BIN)/pytest -q --hypothesis-profile fuzz tests/test_damaged_files.py

lint: .venv/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings

bench: need-data .venv/test.installed
	cargo bench --package fstnorm-core --bench kernels
	FSTNORM_DATA=$(DATA) $(BIN)/pytest -q bench

peers: need-data .venv/peers.installed
	$(BIN)/python -m bench.peers --data $(DATA)

packs: need-data .venv/recipes.installed
	scripts/fetch-sources
	for tagger in nl_core_news_md en_core_web_sm; do \
	    $(BIN)/python -c "import $$tagger" 2>/dev/null || $(BIN)/python -m spacy download $$tagger || exit; \
	done
	for language in $(LANGUAGES); do \
	    $(BIN)/python -m fstnorm._training.build grammars/$$language --data $(DATA) \
	        -o python/fstnorm/packs/$$language || exit; \
	done
	$(BIN)/python -m fstnorm._training.identifier grammars

accuracy: need-data .venv/recipes.installed
	$(BIN)/python -m bench.accuracy --data $(DATA)

french-paper: need-data .venv/recipes.installed
	scripts/fetch-sources
	PATH=$(BIN):$$PATH python -m bench.translation --data $(DATA) --translator "$(TRANSLATOR)"

dutch-paper: need-data .venv/recipes.installed
	$(BIN)/python -m bench.augmentation --data $(DATA) --vectors $(VECTORS)

need-data:
	@test -d "$(DATA)" || { echo "set DATA to the data folder; see docs/packs.md" >&2; exit 1; }

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.installed: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/%.installed: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@ .venv/run.installed
