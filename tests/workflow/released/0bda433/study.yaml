# Run by commit 0bda433 to make the cache, the kept scores and the results beside this file.
study: released
draws: 2
shots: [2]
conditions: [none, raw, text_out, pattern_random, define_swapped]
cache: cache
profile: {scenes: 2}
tasks:
  - {name: entailment, kind: entailment, source: builtin, items: 2, max_new_tokens: 96}
  - name: own
    kind: entailment
    source: file
    test: examples/test.csv
    demonstrations: examples/demonstrations.csv
    items: 2
    conditions: [raw]
    max_new_tokens: 64
models:
  - name: smollm2-135m
    family: SmolLM2
    billions: 0.135
    backend: transformers
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    gpus: 0
