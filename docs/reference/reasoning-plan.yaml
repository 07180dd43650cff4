# The reference study's profile after reasoning, which config/reference.yaml plans. It has fewer
# scenes and other depths than the profile that is answered at once, so it is a study of its own.
# This config runs the model. `make redraw` gives it the replies in docs/reference/reasoning instead.
study: reference-reasoning
cache: ~/.cache/logic-or-mimicry/replies
profile: {scenes: 16, depth: [2, 8], modes: reasoning}
models:
  - name: smollm3-3b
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
names:
  smollm3-3b: SmolLM3-3B
