# The plan of a study that compares two sizes of Granite 3.3 on EntailmentBank, the paper's task,
# and runs the profile on five models. docs/results.md does not report this study.
#
# The plan was fixed before we saw any of its scores, except for the profile of SmolLM2-360M. We did
# know the results of reference.yaml, and those of small pilots of the profile on SmolLM3-3B and on
# the 8B model.
#
# We then changed one sentence of the Definitions puzzles, because the 8B model often answered it
# with "True" or "False", and asked those puzzles again. The rule that gives no verdict where a
# model finds both options improbable (docs/profile.md) had missed this, as it averaged the two
# wordings. It now takes each alone, which removes the verdict "swayed" for SmolLM2-360M on Chain at
# depth 1. We made both changes after seeing the profiles of the 8B model and of both SmolLM2 models,
# and the 2B model's scores on EntailmentBank. Nothing below was changed.
#
# Both Granites answer draws 0 to 19, of the 32 that SmolLM3-3B has in reference.yaml. No draw or
# scene is added after seeing a verdict. The token budgets come from a pilot of the 8B model on draw
# 31. All 32 of those replies finished: the longest had 278 tokens with demonstrations, and 535
# without. In int8, the 2B model and the two larger SmolLM models have passed the check against
# float32. The 8B model has not been checked.
#
# We predict three things for the Granites' profiles, when they answer without reasoning first.
# Each model's accuracy with no cue will fall with depth. The Belief and Chain cues will change the
# answers of both. Neither model will get the verdict "reasons" at depth 4.
#
# The study has about 18 hours of two processor cores. If any are left once all of the below has
# run, these follow in order, whatever the results so far:
#   1. The profile of SmolLM3-3B after reasoning, on 16 scenes at depths 2 and 8. We predict that at
#      depth 2 it will pass the control, and that Definitions alone will move it.
#   2. The same with thinking on, for Definitions and Chain. We predict that Definitions will move
#      it less than with thinking off.
#   3. SmolLM3-3B and then SmolLM2-1.7B on EntailmentBank, with the same draws and conditions as the
#      Granites. They are in no primary comparison.
study: granite
draws: 32
only_draws: [0, 19]
shots: [4]
cache: ~/.cache/logic-or-mimicry/replies
out_of_domain: {source: xquad}
profile: {scenes: 32, depth: [1, 2, 4], modes: at_once}
claims: {measure: accuracy_committed}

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
  - &smollm
    name: smollm2-360m
    family: SmolLM
    generation: SmolLM2
    billions: 0.36
    backend: transformers
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
    gpus: 0
    likelihoods: false
    tasks: [profile]
  - <<: *smollm
    name: smollm2-1.7b
    billions: 1.7
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    dtype: int8
  - <<: *smollm
    name: smollm3-3b
    generation: SmolLM3
    billions: 3.1
    model: HuggingFaceTB/SmolLM3-3B
    revision: fcdab600285a1a9288ed2b08a38e2499bb9cca79
    dtype: int8
    chat_template_kwargs: {enable_thinking: false}

figures:
  paper_models: [LLaMA2-7B-Chat, LLaMA2-13B-Chat, Qwen-7B-Chat, Qwen-14B-Chat]
