# The plan of the reference study on the paper's task. It was committed before any of its scores.
#
# Both models answer draws 0 to 19, of the 32 that SmolLM3-3B has. No draw is added after a verdict.
# The budgets come from the 8B's replies to draw 31: all 32 ended, the longest at 278 tokens with
# demonstrations and 535 without. The 2B's int8 passed the precision check. The 8B's is unchecked,
# since its float32 weights did not fit the machine.
#
# With 80 items a single condition settles little, so the primary comparisons are pooled. They are
# of committed answers, and are corrected together:
#   1. For each model, the mean of `text_in` and `text_out`, minus `raw`. We expect a fall.
#   2. For each model, the mean of `chain_in` and `chain_out`, minus `raw`. We expect a fall.
#   3. Each of those effects in the 8B, minus the same in the 2B. We expect the 8B to fall less.
#
# On the profile, answering at once, we expect both models' accuracy with no cue to fall with depth,
# Belief and Chain to move both, and neither to get the verdict "reasons" at depth 4.
study: granite
draws: 32
only_draws: [0, 19]
shots: [4]
cache: ~/.cache/logic-or-mimicry/replies
out_of_domain: {source: xquad}
claims: {measure: accuracy_committed}
tasks:
  - name: entailment_bank
    kind: entailment
    source: entailment_bank
    distractors: true
    items: 4
    conditions: [none, raw, text_in, text_out, premises_in, chain_in, chain_out, pattern_random]
    max_new_tokens: 384
    budgets: {none: 1024}
models:
  - &two
    name: granite-3.3-2b
    family: Granite
    generation: Granite 3.3
    billions: 2.5
    backend: transformers
    model: ibm-granite/granite-3.3-2b-instruct
    revision: 707f574c62054322f6b5b04b6d075f0a8f05e0f0
    gpus: 0
    dtype: int8
    likelihoods: false
  - <<: *two
    name: granite-3.3-8b
    billions: 8.2
    model: ibm-granite/granite-3.3-8b-instruct
    revision: 51dd4bc2ade4059a6bd87649d68aa11e4fb2529b
