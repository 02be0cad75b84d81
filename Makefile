# Blender as a module needs Python 3.11 (Blender 4.2 to 5.0) or 3.13 (later ones).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
TORCH ?= torch==2.13.0
PLATFORM ?= linux-x64
ON_TWO_CORES := --numprocesses 2 --dist loadfile
TEST_LIBRARIES := pytest pytest-xdist hypothesis onnx scipy opentimelineio pycmx
SOURCE := $(wildcard *.py) camerai_addon operators panels training

.PHONY: demo test test-bpy soak lint zip dist gallery benchmark

demo: $(VENV)/.demo
	$(BIN)/camerai demo

test: lint
	$(BIN)/pytest $(ON_TWO_CORES)

# The Blender tests, without the generated scenes, on another version of the module, such as: make test-bpy BPY=4.2 NUMPY=1.24
test-bpy:
	$(PYTHON) -m venv build/bpy-$(BPY)
	build/bpy-$(BPY)/bin/pip install --quiet 'bpy==$(BPY).*' 'numpy$(NUMPY:%===%.*)' $(TEST_LIBRARIES) --editable .
	build/bpy-$(BPY)/bin/pytest $(ON_TWO_CORES) --ignore tests/blender/test_any_shot.py tests/core tests/blender tests/released

# A thousand generated scenes, half of them on each of two cores.
soak: $(VENV)/.dev
	$(MAKE) --jobs 2 soak-0-499 soak-500-999

soak-%: $(VENV)/.dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python tests/soak.py $(subst -, ,$*)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@# mypy takes a package's name from its folder, whatever this checkout is called.
	rm -rf build/typed && mkdir -p build/typed/camerai && cp -R $(SOURCE) build/typed/camerai
	cd build/typed && $(abspath $(BIN))/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache -p camerai
	$(BIN)/lint-imports

zip: $(VENV)/.demo
	$(BIN)/python scripts/build_zip.py --platform $(PLATFORM)

dist: $(VENV)/.demo
	$(BIN)/python scripts/build_zip.py
	rm -rf build/lib && $(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .

gallery: $(VENV)/.demo
	$(BIN)/python scripts/gallery.py
	$(BIN)/python scripts/front_page.py
	$(BIN)/python scripts/mounts.py

benchmark: $(VENV)/.dev
	$(BIN)/python benchmarks/speed.py

$(VENV)/.demo: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[bpy]'
	$(BIN)/python -m compileall -q $(SOURCE)
	touch $@

$(VENV)/.dev: $(VENV)/.demo
	$(BIN)/pip install --quiet '$(TORCH)' --editable '.[bpy,train,style,cluster,dev]'
	touch $@
