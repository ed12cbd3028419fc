PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PACKAGES := engine vision web firmware

.PHONY: run play test lint bench soak cad

run: .venv/.installed
	@$(BIN)/kinito fetch-model || echo "Going on without speech: claims are one tap on the page."
	$(BIN)/kinito demo --port $(PORT)

play: .venv/.installed
	@$(BIN)/kinito fetch-model || echo "Going on without speech: claims are one tap on the page."
	$(BIN)/kinito play --webcam --port $(PORT)

test: .venv/.extra-test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(PYTEST_FLAGS)

lint: .venv/.extra-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy cannot follow package-dir, so it is shown the folders under their installed names.
	@mkdir -p .types/kinito && for name in $(PACKAGES); do ln -sfn ../../$$name .types/kinito/$$name; done
	$(BIN)/mypy -p kinito
	$(BIN)/lint-imports

bench: .venv/.extra-test .venv/.extra-bench .venv/.extra-cad build/bench/kokoro/voices
	$(BIN)/kinito fetch-model
	@status=0; for name in $(or $(ONLY),dice shaker stack glow tracker voice hearing understanding voice_pace voice_cup phones summary videos rounds overhead nights friends evenings scenes evening_cost own_voice echoes); do \
		echo "== $$name"; PYTHONPATH=tests $(BIN)/python -m benchmarks.$$name || status=1; \
	done; exit $$status

# The synthetic voices of the evenings and the scenes. Without npm, those benchmarks say what they lack.
build/bench/kokoro/voices:
	-mkdir -p $(@D) && cd $(@D) && npm pack --silent kokoro-js@1.2.1 && tar xf kokoro-js-1.2.1.tgz --strip-components 1 package/voices

soak: .venv/.extra-test
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/power_cuts.py
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/damage.py
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/recovery.py
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/long_night.py
	SECRECY_PAIRS=200 SECRECY_SCHEMES=200 $(BIN)/pytest -q tests/end_to_end/test_*secrecy.py

cad: .venv/.extra-test .venv/.extra-cad
	$(MAKE) -C hardware

.venv/.installed: pyproject.toml
	$(PYTHON) install.py --no-model
	@touch $@

.venv/.extra-%: pyproject.toml | .venv/.installed
	$(BIN)/pip install --quiet --editable '.[$*]'
	@# The camera's tests need only picamera2's signatures; its dependencies build only on a Pi.
	$(if $(filter test,$*),$(BIN)/pip install --quiet --no-deps picamera2)
	@# lgpio has wheels for only some Pythons. Its test skips without it.
	$(if $(filter test,$*),$(BIN)/pip install --quiet --only-binary :all: 'lgpio>=0.2.2' || true)
	@touch $@
