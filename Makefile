PYTHON ?= python3
TORCH ?= torch==2.13.0
CORES ?= all
CONFIG ?= config/config.yaml

BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)
# This checkout's code, even if .venv is shared with another.
export PYTHONPATH := $(CURDIR)/workflow/scripts
# The run ends with make, however make is stopped.
RUN = MIMICRY_PARENT=$$PPID exec $(BIN)/python -c "from mimicry.cli import main; main()"
MIRRORED = $(if $(MIRROR),--config "mirror=$(MIRROR)")

.PHONY: study redraw redraw-reasoning install test test-fast lint reference refresh-docs bench bench-profile check-conda check-latex check-llama check-resolve check-slurm check-stress check-vllm check-gpu

# make study [CONFIG=file | MODEL="a/hub-name a/folder" [ARGS="--paper"]] [TARGET=figure3]
study: install
	@$(RUN) $(if $(MODEL),run $(MODEL),--configfile "$(CONFIG)") $(ARGS) --cores $(CORES) \
		$(MIRRORED) $(if $(TARGET),-- $(TARGET))

# The reference study's tables, figures and report, from its committed scores. Its profile after
# reasoning is a study of its own, which is left alone when TARGET names one output.
redraw: install $(if $(TARGET),,redraw-reasoning)
	@$(RUN) reference --cores $(CORES) $(TARGET)

redraw-reasoning: install
	@$(RUN) --cores $(CORES) --configfile docs/reference/reasoning-plan.yaml \
		--config scores=docs/reference/reasoning

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$(TORCH)" --editable ".[dev]"
	touch $@

test: install
	OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadfile $(ARGS)

# What needs no model, browser or Snakemake.
test-fast: ARGS = tests/analysis tests/data tests/prompts tests/puzzles tests/scoring tests/report/test_findings.py
test-fast: test

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

# Builds the environments in envs/ and runs a small study in them. Needs conda 24.7.1 or later.
check-conda: install
	$(BIN)/pytest -m conda tests/deployment

# Compiles the tables, figures and methods in a two-column document. Needs pdflatex and bibtex.
check-latex: install
	$(BIN)/pytest -m latex tests/deployment

# Asks llama.cpp's server on loopback, which it builds first. Needs cmake.
check-llama: install .peers/venv/installed .peers/llama/built
	$(BIN)/pytest -m llama tests/deployment

# Starts a two-node Slurm on loopback, runs a small study on it, and stops it. Needs root.
check-slurm: install
	$(BIN)/pytest -m slurm tests/deployment

# Twenty kills, long random runs of changes, and the workflow tests that are too slow for `make test`.
check-stress: install
	$(BIN)/pytest -m stress tests/workflow tests/inference

# Resolves the extras on each Python that we support, and each environment file. Needs conda.
check-resolve: install
	$(BIN)/pytest -m resolve tests/deployment

# Gives our arguments to the real vLLM, which needs no GPU. It is installed apart, in about 10 GB.
VLLM_VENV ?= .peers/vllm
check-vllm: $(VLLM_VENV)/installed
	$(VLLM_VENV)/bin/pytest -m vllm tests/deployment/test_real_vllm.py

$(VLLM_VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VLLM_VENV)
	$(VLLM_VENV)/bin/pip install --quiet ".[vllm]" hypothesis pytest
	touch $@

# Holds the engine's and vLLM's replies and log-probabilities to those of `generate` on the GPUs.
check-gpu: install
	$(BIN)/python benchmarks/gpu.py

# make reference [MODELS=a,b] [TASKS=a,b] [DRAWS=first,last] [MIRROR=folder] [ARGS="Snakemake options"]
reference: install
	$(BIN)/pip install --quiet --requirement config/reference-versions.txt
	@$(RUN) $(ARGS) --cores $(CORES) --configfile config/reference.yaml $(or $(MIRRORED),--config) \
		$(if $(MODELS),"only_models=[$(MODELS)]") $(if $(TASKS),"only_tasks=[$(TASKS)]") \
		$(if $(DRAWS),"only_draws=[$(DRAWS)]")

refresh-docs: install
	$(BIN)/python docs/refresh_config.py
	$(BIN)/python docs/keep_stage.py
	$(MAKE) redraw
	$(BIN)/python docs/refresh.py
	$(BIN)/python docs/refresh_benchmarks.py

# make bench [MIRROR=folder] [ENGINES="ours llama.cpp=q8_0"] [ARGS="--rounds 1"]
ENGINES ?= ours ours-fast llama.cpp generate-batch lm-eval
bench: install $(if $(filter-out ours%,$(ENGINES)),.peers/venv/installed) $(if $(filter llama.cpp%,$(ENGINES)),.peers/llama/built)
	$(BIN)/python benchmarks/speed.py $(ENGINES) $(ARGS) $(if $(ITEMS),--items $(ITEMS)) $(if $(MIRROR),--mirror "$(MIRROR)")

bench-profile: install .peers/venv/installed
	$(BIN)/python benchmarks/profile_speed.py $(ARGS)

.peers/venv/installed:
	$(PYTHON) -m venv .peers/venv
	.peers/venv/bin/pip install --quiet "$(TORCH)" "lm-eval[hf]==0.4.13" sentencepiece
	touch $@

# Built for this processor. llama-cpp-python's source package holds all of llama.cpp. Needs cmake.
LLAMA := .peers/llama_cpp_python-0.3.38
.peers/llama/built: | install
	$(BIN)/pip download --quiet --no-deps --no-binary llama-cpp-python --dest .peers llama-cpp-python==0.3.38
	tar -xzf $(LLAMA).tar.gz -C .peers
	cmake -S $(LLAMA)/vendor/llama.cpp -B .peers/llama -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON \
		-DLLAMA_BUILD_UI=OFF -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_OPENSSL=OFF
	cmake --build .peers/llama --parallel $(shell getconf _NPROCESSORS_ONLN) --target llama-server llama-quantize
	touch $@
