# The plan of the reference study, which docs/results.md reports. That page says when each part of
# the plan was fixed, and lists the deviations from it. The numbers of draws and scenes are fixed:
# none are added after seeing a verdict.
#
# We predicted three things for the profiles of the two Granite 3.3 models. Each model's accuracy
# with no cue would fall with depth. The Belief and Chain cues would change the answers of both.
# Neither model would get the verdict "reasons" at depth 4.
#
# The runs on `entailment_bank` and the profile have about 18 hours of two processor cores. These
# further runs use any hours that are left, in this order and whatever the results so far:
#   1. The profile of SmolLM3-3B after reasoning, on 16 scenes at depths 2 and 8. We predict that at
#      depth 2 it will pass the control, and that Definitions alone will move it. Its config is
#      docs/reference/reasoning-plan.yaml.
#   2. The same with thinking on, for Definitions and Chain. We predict that Definitions will move
#      it less than with thinking off. This run is left out, a choice made before the scores of the
#      first: we estimate that it needs about three hours, which would leave none for the third.
#   3. SmolLM3-3B and then SmolLM2-1.7B on EntailmentBank, with the same draws and conditions as the
#      Granites. They are in no primary comparison. SmolLM3-3B's kept scores on that task are
#      from an earlier scorer, and lack `premises_in`.
study: reference
draws: 32
shots: [4]
cache: ~/.cache/logic-or-mimicry/replies
out_of_domain: {source: xquad}
profile: {scenes: 32, depth: [1, 2, 4], modes: at_once}

# Small models often end with a statement that is not among the options, so verdicts use the
# committed answer: a forced choice among the options, after the model's own reasoning.
claims:
  measure: accuracy_committed
  models: [smollm2-135m, smollm2-360m, smollm2-1.7b, smollm3-3b, granite-4.0-350m, granite-3.3-2b, granite-3.3-8b]

# These are the primary comparisons. With 80 items, a single condition has little statistical power,
# so each averages two. They use committed answers, and are corrected together.
comparisons:
  - &text
    name: Replacing the text hurts the 8B model
    task: entailment_bank
    condition: [text_in, text_out]
    models: [granite-3.3-8b]
    expect: lower
  - &chain
    <<: *text
    name: Replacing the chain hurts the 8B model
    condition: [chain_in, chain_out]
  - {<<: *text, name: Replacing the text hurts the 2B model, models: [granite-3.3-2b]}
  - {<<: *chain, name: Replacing the chain hurts the 2B model, models: [granite-3.3-2b]}
  - <<: *text
    name: Replacing the text hurts the 8B model less than the 2B
    minus_models: [granite-3.3-2b]
    expect: higher
  - <<: *chain
    name: Replacing the chain hurts the 8B model less than the 2B
    minus_models: [granite-3.3-2b]
    expect: higher

tasks:
  # The token budgets come from a pilot of the 8B model on draw 31. All 32 of those replies
  # finished: the longest had 278 tokens with demonstrations, and 535 without.
  - name: entailment_bank
    kind: entailment
    source: entailment_bank
    distractors: true
    draws: 20
    items: 4
    conditions: [none, raw, text_in, text_out, premises_in, chain_in, chain_out, pattern_random]
    max_new_tokens: 384
    budgets: {none: 1024}
  # The three smallest models are near chance on EntailmentBank, and these generated items are
  # easier. The comparisons that we planned on them are in docs/reference/entailment-plan.yaml.
  - name: entailment
    kind: entailment
    source: builtin
    difficulty: [0, 1]
    draws: 20
    items: 4
    conditions:
      [none, none_described, raw, text_in, text_out, premises_in, chain_in, chain_out, pattern_swap, pattern_random]
    max_new_tokens: 256
    budgets: {none: 768, none_described: 768}
  # The paper tests claims 10 and 11 on EntailmentBank, after definitions of AND and OR.
  - name: bank_definitions
    kind: entailment
    source: entailment_bank
    distractors: true
    draws: 20
    items: 4
    conditions: [define_original, define_swapped, swap_prompt, swap_example]
    max_new_tokens: 384
  - {name: connectives, kind: connectives, source: builtin, items: 4, max_new_tokens: 256}
  # It takes many items to show that a model exchanges AND and OR in under 1% of its replies.
  - name: connectives_640
    kind: connectives
    source: builtin
    items: 20
    conditions: [define_original, define_swapped]
    max_new_tokens: 256
  - {name: folio, kind: translation, source: folio, items: 4, shots: [4, 8], conditions: [none, raw], max_new_tokens: 256, budgets: {none: 768}}
  - {name: lsat_lr, kind: reading, source: lsat_lr, items: 4, conditions: [raw], max_new_tokens: 512}

# Each model that runs in int8 has passed the check against float32 in docs/performance.md, except
# the 8B model, whose float32 weights did not fit in our memory.
models:
  - &granite
    name: granite-3.3-8b
    family: Granite
    generation: Granite 3.3
    billions: 8.2
    backend: transformers
    model: ibm-granite/granite-3.3-8b-instruct
    revision: 51dd4bc2ade4059a6bd87649d68aa11e4fb2529b
    gpus: 0
    dtype: int8
    likelihoods: false
    tasks: [profile, entailment_bank]
  - <<: *granite
    name: granite-3.3-2b
    billions: 2.5
    model: ibm-granite/granite-3.3-2b-instruct
    revision: 707f574c62054322f6b5b04b6d075f0a8f05e0f0
    tasks: [profile, entailment_bank, entailment, bank_definitions]
  - name: granite-4.0-350m
    family: Granite
    generation: Granite 4.0
    billions: 0.35
    backend: transformers
    model: ibm-granite/granite-4.0-350m
    revision: bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2
    gpus: 0
    likelihoods: false
    tasks: [entailment]
  - &smollm3
    name: smollm3-3b
    family: SmolLM
    generation: SmolLM3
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
  - name: smollm2-1.7b
    family: SmolLM
    generation: SmolLM2
    billions: 1.7
    backend: transformers
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    gpus: 0
    dtype: int8
    likelihoods: false
    tasks: [profile, entailment]
  - &smollm2
    name: smollm2-360m
    family: SmolLM
    generation: SmolLM2
    billions: 0.36
    backend: transformers
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    gpus: 0
    likelihoods: false
    tasks: [profile, entailment]
  - <<: *smollm2
    name: smollm2-135m
    billions: 0.135
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    tasks: [entailment]

figures:
  task: entailment_bank
  figure2: Granite
  figure3: SmolLM
  paper_models: [LLaMA2-7B-Chat, LLaMA2-13B-Chat, Qwen-7B-Chat, Qwen-14B-Chat]
names:
  entailment: Generated entailment
  entailment_bank: EntailmentBank
  bank_definitions: EntailmentBank with definitions
  connectives: Connectives
  connectives_640: Connectives-640
  folio: FOLIO
  lsat_lr: LSAT-LR
  smollm2-135m: SmolLM2-135M
  smollm2-360m: SmolLM2-360M
  smollm2-1.7b: SmolLM2-1.7B
  smollm3-3b: SmolLM3-3B
  smollm3-3b-thinking: SmolLM3-3B, thinking
  granite-4.0-350m: Granite-4.0-350M
  granite-3.3-2b: Granite-3.3-2B
  granite-3.3-8b: Granite-3.3-8B
