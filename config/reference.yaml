# The study behind docs/results.md, which says how to run it in stages.
study: reference
seeds: [0, 1, 2, 3, 4]
shots: [4]
cache: ~/.cache/logic-or-mimicry/replies
out_of_domain: {source: xquad}

tasks:
  # Items as short as the demonstrations. The budget holds the longest one's own worked reply.
  - name: entailment_bank
    kind: entailment
    source: entailment_bank
    items: 16
    max_item_words: 120
    max_new_tokens: 128
  - {name: folio, kind: translation, source: folio, items: 16, max_new_tokens: 128}
  - {name: lsat_lr, kind: reading, source: lsat_lr, items: 16}
  - {name: connectives, kind: connectives, source: builtin, items: 16, max_new_tokens: 128}

models:
  - name: smollm2-135m
    family: SmolLM2
    billions: 0.135
    backend: transformers
    model: HuggingFaceTB/SmolLM2-135M-Instruct
    revision: 12fd25f77366fa6b3b4b768ec3050bf629380bac
    tasks: [entailment_bank]
  - name: smollm2-360m
    family: SmolLM2
    billions: 0.36
    backend: transformers
    model: HuggingFaceTB/SmolLM2-360M-Instruct
    revision: a10cc1512eabd3dde888204e902eca88bddb4951
  - name: smollm2-1.7b
    family: SmolLM2
    billions: 1.7
    backend: transformers
    model: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    tasks: [entailment_bank]
    # Cut for time to the columns of the paper's Table 2.
    conditions: [raw, none, text_in, chain_in, pattern_random, text_out, chain_out]
  - name: pythia-70m
    family: Pythia
    billions: 0.07
    backend: transformers
    model: EleutherAI/pythia-70m
    revision: a39f36b100fe8a5377810d56c3f4789b9c53ac42
    chat: false
    tasks: [entailment_bank]
  - name: pythia-160m
    family: Pythia
    billions: 0.16
    backend: transformers
    model: EleutherAI/pythia-160m
    revision: 50f5173d932e8e61f858120bcb800b97af589f46
    chat: false
    tasks: [entailment_bank]
  - name: pythia-410m
    family: Pythia
    billions: 0.41
    backend: transformers
    model: EleutherAI/pythia-410m
    revision: 9879c9b5f8bea9051dcb0e68dff21493d67e9d4f
    chat: false
    tasks: [entailment_bank]
