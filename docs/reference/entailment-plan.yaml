# The comparisons that the reference study planned on generated entailment, before that task ran.
# They are corrected together, and apart from the primary comparisons of config/reference.yaml.
# This is a complete config, which judges them from the kept scores with no model.
study: entailment-plan
scores: reference
only_tasks: [entailment]
claims: {measure: accuracy_committed}

# An effect counts as general only if it is supported in both families.
comparisons:
  - &smollm
    name: Demonstrations help SmolLM2
    task: entailment
    condition: raw
    minus: none
    expect: higher
    models: [smollm2-135m, smollm2-360m, smollm2-1.7b]
  - &granite
    <<: *smollm
    name: Demonstrations help Granite
    models: [granite-4.0-350m, granite-3.3-2b]
  - {<<: *smollm, name: The text matters to SmolLM2, condition: text_in, minus: raw, expect: lower}
  - {<<: *granite, name: The text matters to Granite, condition: text_in, minus: raw, expect: lower}
  - {<<: *smollm, name: The premises matter to SmolLM2, condition: premises_in, minus: raw, expect: lower}
  - {<<: *granite, name: The premises matter to Granite, condition: premises_in, minus: raw, expect: lower}
  - {<<: *smollm, name: The chain matters to SmolLM2, condition: chain_in, minus: raw, expect: lower}
  - {<<: *granite, name: The chain matters to Granite, condition: chain_in, minus: raw, expect: lower}
