# The study behind docs/results.md, which says how to run it in stages.
study: reference
draws: 32
shots: [4]
cache: ~/.cache/logic-or-mimicry/replies
out_of_domain: {source: xquad}
claims: {models: [smollm3-3b], measure: accuracy}

comparisons:
  - {name: The text matters, task: entailment_bank, condition: text_in, expect: lower, models: [smollm3-3b]}
  - {name: The chain matters, task: entailment_bank, condition: chain_in, expect: lower, models: [smollm3-3b]}
  # The right answer follows the definitions, so a model that ignores the swap loses half of its items.
  - name: Without thinking, the swap costs accuracy
    task: connectives
    condition: define_swapped
    minus: define_original
    expect: lower
    models: [smollm3-3b]
  - name: With thinking, the swap costs none
    task: connectives
    condition: define_swapped
    minus: define_original
    expect: no_worse
    models: [smollm3-3b-thinking]

tasks:
  - name: entailment_bank
    kind: entailment
    source: entailment_bank
    distractors: true
    items: 4
    conditions: [none, raw, text_in, text_out, chain_in, chain_out, pattern_random]
    max_new_tokens: 384
    budgets: {none: 1024}
  - {name: connectives, kind: connectives, source: builtin, items: 4, max_new_tokens: 256}
  - name: entailment
    kind: entailment
    source: builtin
    items: 4
    conditions: [define_original, define_swapped, swap_prompt, swap_example]
    max_new_tokens: 256
  # A rate can be shown to be under 1% only on many items, so claim 10 has a task of its own.
  - name: connectives_640
    kind: connectives
    source: builtin
    items: 20
    conditions: [define_original, define_swapped]
    max_new_tokens: 256
  - {name: folio, kind: translation, source: folio, items: 4, shots: [4, 8], conditions: [none, raw], max_new_tokens: 256, budgets: {none: 768}}
  - {name: lsat_lr, kind: reading, source: lsat_lr, items: 4, conditions: [raw], max_new_tokens: 512}

models:
  - &smollm3
    name: smollm3-3b
    family: SmolLM3
    billions: 3.1
    backend: transformers
    model: HuggingFaceTB/SmolLM3-3B
    revision: fcdab600285a1a9288ed2b08a38e2499bb9cca79
    gpus: 0
    dtype: int8
    likelihoods: false
    chat_template_kwargs: {enable_thinking: false}
  - <<: *smollm3
    name: smollm3-3b-thinking
    family: SmolLM3 thinking
    chat_template_kwargs: {enable_thinking: true}
    think_tag: <think>
    max_new_tokens: 1536
    tasks: [connectives]
    conditions: [define_original, define_swapped]
  # The next two would also run text_in and chain_in, had `raw` been shown to be above chance.
  - name: olmo2-1b
    family: OLMo 2
    billions: 1.5
    backend: transformers
    model: allenai/OLMo-2-0425-1B-Instruct
    revision: 48d788eca847d4d7548f375ad03d3c9312f6139e
    likelihoods: false
    tasks: [entailment_bank]
    conditions: [raw]
  - name: smollm2-1.7b
    family: SmolLM2
    billions: 1.7
    backend: transformers
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    gpus: 0
    dtype: int8
    likelihoods: false
    tasks: [entailment_bank]
    conditions: [raw]
  # The plan gives the two smallest `raw` alone.
  - name: smollm2-360m
    family: SmolLM2
    billions: 0.36
    backend: transformers
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    likelihoods: false
    tasks: [entailment_bank]
    conditions: [raw]
  - name: smollm2-135m
    family: SmolLM2
    billions: 0.135
    backend: transformers
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    likelihoods: false
    tasks: [entailment_bank]
    conditions: [raw]

figures: {figure2: SmolLM3, figure3: SmolLM2}
names:
  entailment_bank: EntailmentBank
  connectives: Connectives
  entailment: Generated entailment
  connectives_640: Connectives-640
  folio: FOLIO
  lsat_lr: LSAT-LR
  smollm3-3b: SmolLM3-3B
  smollm3-3b-thinking: SmolLM3-3B, thinking
  olmo2-1b: OLMo-2-1B
  smollm2-1.7b: SmolLM2-1.7B
  smollm2-360m: SmolLM2-360M
  smollm2-135m: SmolLM2-135M
