PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
READY := .venv/ready
# Notebooks ask for the kernel "python3", which must be this environment's.
export PATH := $(BIN):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1

.PHONY: book test lint lab pdf bench results assignments lock clean

book: $(READY)
	"$(BIN)/jupyter-book" build . --warningiserror --keep-going
	@echo "$(CURDIR)/_build/html/index.html"

lint: $(READY)
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"

# One BLAS thread a worker, or the workers fight over the cores.
test: lint book
	OMP_NUM_THREADS=1 "$(BIN)/pytest" -n 2 --dist loadscope

lab: $(READY)
	"$(BIN)/jupyter" lab --LabApp.app_settings_dir="$(CURDIR)/.binder" --LabApp.default_url=/lab/tree/chapters

pdf: book
	"$(BIN)/python" scripts/make_pdf.py

bench: $(READY)
	"$(BIN)/python" -m pip install --quiet -r benchmarks/requirements.txt -c requirements.txt
	"$(BIN)/python" -m benchmarks $(TABLES)

# Stores the output of the cells tagged keep_output, which nbval compares.
NOTEBOOKS ?= $(wildcard chapters/*.ipynb)
results: $(READY)
	"$(BIN)/python" scripts/store_results.py $(NOTEBOOKS)

assignments: $(READY)
	"$(BIN)/sslbook" release

lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra book --group dev --no-annotate pyproject.toml -o requirements.txt

clean:
	rm -rf _build

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("This needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	"$(BIN)/python" -m pip install --quiet -r requirements.txt
	"$(BIN)/python" -m pip install --quiet --no-deps --no-build-isolation -e .
	touch $@
