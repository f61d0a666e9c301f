PYTHON ?= python3
KCOREF_DATA_FOLDER = $(or $(KCOREF_DATA),data)
PIPELINE = -c "import sys; from kcoref.text.pipelines import pipeline_path; [*map(pipeline_path, sys.argv[1:])]"

.PHONY: demo setup test test-accurate lint sample data

demo: .venv-light/ready
	.venv-light/bin/kcoref resolve --rewrite \
		--text "Amara lent her bike to the neighbours. They promised to return it, and she believed them."

setup: .venv/ready

test: .venv/ready
	OMP_NUM_THREADS=1 .venv/bin/pytest -q

# Fetches the accurate model's encoder, of 1.4 GB.
test-accurate: .venv/ready
	KCOREF_TEST_ACCURATE=1 .venv/bin/pytest -q tests/runtime/test_accurate.py

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy kcoref
	.venv/bin/lint-imports --no-cache

# The pronoun paper's model, trained on the sample corpus and then used.
sample: .venv/ready
	.venv/bin/allennlp train training_config/pronoun.jsonnet -s runs/pronoun --force
	.venv/bin/allennlp predict runs/pronoun/model.tar.gz fixtures/documents.jsonl

data: .venv-light/ready
	.venv-light/bin/kcoref data "$(KCOREF_DATA_FOLDER)"

.venv-light/ready: setup.cfg requirements/runtime.txt
	$(PYTHON) -m venv .venv-light
	.venv-light/bin/pip install -q -c requirements/runtime.txt -e .
	touch $@

.venv/ready: setup.cfg $(wildcard requirements/*.txt)
	$(PYTHON) -m venv .venv
	.venv/bin/pip install -q -r requirements/development.txt -e .
	.venv/bin/pip install -q --no-deps allennlp==2.10.1
	.venv/bin/pip install -q --no-deps --upgrade --target .venv/allennlp-models allennlp-models==2.10.1
	KCOREF_CACHE=.venv .venv/bin/python $(PIPELINE) en_core_web_sm zh_core_web_sm
	echo ../../../pipelines > $$(echo .venv/lib/*/site-packages)/pipelines.pth
	touch $@
