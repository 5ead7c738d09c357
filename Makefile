# Every target makes the environment that it needs. ARGS goes to the command: make run ARGS="--port 9000"
VENV ?= .venv
BIN := $(VENV)/bin
MAKE_VENV := bash systemd/make-venv.sh $(VENV)

.PHONY: run install test lint install-service uninstall-service clean

run: install
	@if $(BIN)/python -m device.camera.present; then \
		exec $(BIN)/upcard serve $(ARGS); \
	else \
		echo "No camera was found, so this is the demo table: a simulated dealer."; \
		exec $(BIN)/upcard serve --source demo $(ARGS); \
	fi

install: $(VENV)/.installed

test: $(VENV)/.test-tools
	$(BIN)/python -m pytest -n 2 $(ARGS)

lint: $(VENV)/.lint-tools
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy

install-service:
	@bash systemd/install.sh

# Keeps settings, decks, pairings and history unless PURGE=yes.
uninstall-service:
	@bash systemd/uninstall.sh $(if $(filter yes,$(PURGE)),--purge)

clean:
	rm -rf .venv

$(VENV)/.installed: pyproject.toml systemd/make-venv.sh
	$(MAKE_VENV) --editable .
	$(BIN)/python -m compileall -q device service
	@touch $@

# The camera tests run the real picamera2. Its other dependencies need a Pi, and are stood in for.
$(VENV)/.test-tools: $(VENV)/.installed tests/hardware/picamera2.txt
	$(MAKE_VENV) --editable '.[test]' jsonschema
	$(MAKE_VENV) --no-deps --requirement tests/hardware/picamera2.txt
	@touch $@

$(VENV)/.lint-tools: $(VENV)/.installed
	$(MAKE_VENV) --editable '.[lint]'
	@touch $@
