# The paper's study, for models of your own. `logic-or-mimicry run MODEL --paper` runs it, and so does
# `logic-or-mimicry --configfile paper-tasks mine.yaml`, where mine.yaml lists your `models`.
models: []
draws: 80 # Each has its own demonstrations and `items` test items. plan.txt says what they can show.
shots: [4, 8]

# Each condition runs on the tasks that it applies to. `none` is the one with 0 shots.
conditions:
  # Those of the paper's Table 2.
  - none
  - raw
  - text_in
  - text_out
  - chain_in
  - chain_out
  - pattern_random
  # Claims 4 and 6, with the premises replaced and the options left alone.
  - premises_in
  # Claim 9.
  - none_described
  # Claims 10 to 12.
  - define_original
  - define_swapped
  - swap_prompt
  - swap_example

out_of_domain: {source: xquad} # 240 paragraphs of Wikipedia, in one pinned file.

# LSAT-LR stands in for the reading task of LogiCoT, which is gated.
# With no demonstrations a model writes at length, so it has a larger budget.
tasks:
  - name: entailment_bank
    kind: entailment
    source: entailment_bank
    items: 8
    max_new_tokens: 512
    budgets: {none: 1024}
  - {name: folio, kind: translation, source: folio, items: 8, budgets: {none: 512}}
  - {name: lsat_lr, kind: reading, source: lsat_lr, items: 8, max_new_tokens: 512, budgets: {none: 1024}}
