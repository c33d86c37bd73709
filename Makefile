PYTHON ?= python3
BIN := .venv/bin

# The test tools are compiled as they are imported, which is quicker than all at once.
unexport PYTHONDONTWRITEBYTECODE

TOOLS := datatrove deepeval promptfoo ragas trl
TOOL_ENVS := .venv-integrations
OLDEST := $(TOOL_ENVS)/oldest
OLD := PARASIFT_CACHE=$(OLDEST)/cache $(OLDEST)/bin/parasift

.PHONY: demo test pytest test-integrations test-oldest lint wheels docs screenshots chromium wordnet

demo: .venv/.core
	mkdir -p demo
	$(BIN)/parasift filter examples/rewrites.csv -o demo/judged.csv --report demo/report.html

test:
	$(MAKE) --jobs 2 .venv/.dev wordnet
	$(MAKE) --jobs 2 --keep-going --output-sync lint pytest

pytest: .venv/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# Each adapter under the real tool. `make test-ragas` runs one. promptfoo needs Node.js.
test-integrations: $(TOOLS:%=test-%)

$(TOOLS:%=test-%): test-%: $(TOOL_ENVS)/%/.ready
	PYTHONPATH=$(CURDIR)/src $(TOOL_ENVS)/$*/bin/python tests/integrations/tools/run.py $*

# The oldest release that we allow of each dependency. The cache is new, so the parser is fetched too.
test-oldest: .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct --only-binary :all: \
		--no-binary parasift --editable '.[syntax,web]'
	$(OLD) filter examples/rewrites.csv -o $(OLDEST)/judged.parquet --report $(OLDEST)/report.html
	$(OLD) filter examples/rewrites.csv -o $(OLDEST)/judged.xlsx --model wan2006 --task gist
	$(OLD) detect examples/reuse/essays --sources examples/reuse/sources > /dev/null

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheels: .venv/.dev
	$(BIN)/python benchmarks/wheels.py

docs: .venv/.core
	$(BIN)/python docs/make_reference.py > docs/commands.md

screenshots: .venv/.dev chromium
	$(BIN)/python docs/make_screenshots.py
	$(BIN)/python docs/make_campaign_screenshots.py

# The pages are tested in the system's Chromium, or in the browser that CHROMIUM names.
chromium:
	@if [ -n "$$CHROMIUM" ] || command -v chromium >/dev/null; then exit 0; fi; \
	[ "$$(id -u)" = 0 ] || sudo=sudo; \
	grep -qsx ID=debian /etc/os-release && $$sudo apt-get update -qq && \
	$$sudo env DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq --yes --no-install-recommends chromium fonts-dejavu-core || { \
		echo "The tests need Chromium or Chrome. Install one, and unless it is on the PATH as"; \
		echo "chromium, name it: CHROMIUM=/path/to/chrome make test"; exit 1; } >&2

# Where WordNet can't be had, its tests skip and say so. It waits for Chromium, as both use apt.
wordnet: chromium
	@[ -d /usr/share/wordnet ] || ! grep -qsx ID=debian /etc/os-release || [ "$$(id -u)" != 0 ] || \
		{ apt-get update -qq && apt-get install -qq --yes --no-install-recommends wordnet-base; } || true

.venv/.core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.core
	$(BIN)/python -m pip install --quiet --no-compile --group dev --editable '.[all]'
	touch $@

$(TOOL_ENVS)/%/.ready: pyproject.toml
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet --no-compile 'pip>=25.1'
	$(@D)/bin/python -m pip install --quiet --no-compile --group $* pytest .
	[ $* != promptfoo ] || npm install --prefix $(@D) --no-audit --no-fund --ignore-scripts promptfoo
	touch $@
