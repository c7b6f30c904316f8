# `make run` and `make test` set everything up on first use: Debian's packages, a Python, the pinned libraries.
BIN := .venv/bin
UV := .venv-uv/bin/uv
UV_VERSION := 0.13.15
DEBIAN_PACKAGES := python3-venv binutils libopenblas0 fonts-noto-cjk libegl1 libgl1 libglib2.0-0 libdbus-1-3 \
	libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
# A real voice for the tests, and the libraries that the app's speech links to. `make run` does without them.
SPEECH_PACKAGES := speech-dispatcher speech-dispatcher-espeak-ng
test app: DEBIAN_PACKAGES += $(SPEECH_PACKAGES)

.PHONY: run quick test app check-mac-wheels test-servers lint setup system lock

run: setup
	@$(BIN)/wolfdesk $(ARGS)

# The parts that need no model, window or server.
QUICK := game reasoning language library players/guard test_errors.py test_docs.py
quick: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pytest -q -n 2 --dist worksteal $(addprefix tests/,$(QUICK))

test: lint
	$(BIN)/pytest -n 2 --dist worksteal

# dist/Wolfdesk.app and its DMG on a Mac, and dist/wolfdesk on Linux; see docs/maintainers.md.
# It has libraries of its own, for OLDEST_MACOS: a newer Mac would pick builds that fail on older ones.
OLDEST_MACOS := 15.0
MAC := $(filter Darwin,$(shell uname))
app check-mac-wheels: export MACOSX_DEPLOYMENT_TARGET := $(OLDEST_MACOS)
app: system | $(UV)
	$(UV) venv --quiet --clear --python '>=3.11,<3.15' $(if $(MAC),--managed-python) build/venv
	$(UV) pip sync --quiet --python build/venv requirements.txt \
		$(if $(MAC),--python-platform aarch64-apple-darwin)
	$(UV) pip install --quiet --python build/venv --no-deps --editable .
	build/venv/bin/python packaging/trim_addons.py build/venv/lib/python*/site-packages
	build/venv/bin/pyinstaller --noconfirm --clean --log-level WARN packaging/wolfdesk.spec
	$(if $(MAC),packaging/dmg.sh)

# The app's check of its binaries, made on the pinned Mac wheels. It runs on Linux too.
check-mac-wheels: setup
	rm -rf build/mac-wheels
	$(UV) pip sync --quiet --python .venv --target build/mac-wheels --python-platform aarch64-apple-darwin requirements.txt
	$(BIN)/python packaging/trim_addons.py build/mac-wheels
	$(BIN)/python packaging/bundle_checks.py build/mac-wheels $(OLDEST_MACOS)

# Whole games against a real Ollama and llama-server. It needs micromamba.
# SERVERS=folder moves the programs.
SERVERS ?= build/servers
test-servers: setup $(SERVERS)/ollama $(SERVERS)/llama.cpp
	WOLFDESK_SERVERS=$(SERVERS) $(BIN)/pytest -s -v tests/real_servers.py $(ARGS)

# A folder each: in one, Ollama loads llama.cpp's copy of ggml and crashes.
$(SERVERS)/ollama $(SERVERS)/llama.cpp:
	micromamba create --yes --quiet --prefix $(abspath $@) --channel conda-forge '$(@F)=*=cpu*'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: system .venv/installed

system:
	@if command -v apt-get >/dev/null && [ "$$(dpkg-query -W -f '$${db:Status-Status}\n' $(DEBIAN_PACKAGES) \
		2>/dev/null | grep -cx installed)" -lt $(words $(DEBIAN_PACKAGES)) ]; then \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update && $$sudo apt-get install -y --no-install-recommends $(DEBIAN_PACKAGES); \
	fi

# uv runs on the old Python that macOS ships, and fetches a newer one when the machine has none.
$(UV): | system
	python3 -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv==$(UV_VERSION)

.venv/installed: requirements.txt pyproject.toml | $(UV)
	$(UV) venv --quiet --allow-existing --python '>=3.11,<3.15' .venv
	$(UV) pip sync --quiet --compile-bytecode --python .venv requirements.txt
	$(UV) pip install --quiet --python .venv --no-deps --editable .
	@touch $@

lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command 'make lock' \
		--group dev --all-extras pyproject.toml -o requirements.txt
