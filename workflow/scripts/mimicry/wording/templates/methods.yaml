# The methods paragraph, topic by topic, as plain text. It is escaped for its format afterwards.

design: >-
  We follow the design of Yan et al.{{ cite(paper_on("the paper")) }}, as implemented in
  logic-or-mimicry{% if commit %} (commit {{ commit[:10] }}){% endif %}.
  {% if commit and commit.endswith("-dirty") %}We ran it with changes of our own.{% endif %}
  {% if analysis_commit and analysis_commit != commit %}Its kept replies were analysed at commit {{ analysis_commit[:10] }}.{% endif %}
  {% if shots %}Prompts held {{ shots | listed }} demonstrations.{% endif %}
  The conditions were: {{ display.named(accuracy.condition) | map("lower") | join("; ") | replace("and, or", "AND, OR") }}.
  {% if used_filler %}
  Out-of-domain text came from
  {{ say("methods.fillers." ~ config.out_of_domain.source) }}{{ cite(paper_on(config.out_of_domain.source)) }}.
  {% endif %}

fillers:
  builtin: a model-written filler
  xquad: the Wikipedia paragraphs of XQuAD
  wikipedia: a random sample of English Wikipedia
  file: a file of our own

tasks: >-
  {% for task in tasks %}
  On {{ display.name(task.name) }}{{ cite(task.work) }}
  {{- " (generated items)" if task.source == "builtin" }}
  {{- " with distracting facts added" if task.get("distractors") }},
  each accuracy rests on up to {{ task.largest.n | shown(",") }} answers
  {%- if task.largest.draws %} from {{ task.largest.draws | counted("draw") }} of demonstrations{% endif %};
  replies could have up to {{ task.budgets | listed }} tokens.
  {% endfor %}

models: >-
  We ran
  {% for model in models %}
  {{ display.name(model.name) }} ({{ say("methods.model_facts", model=model, cite=cite) }}){{ cite(model.work) }}
  {{- "." if loop.last else " and" if loop.revindex == 2 else "," }}
  {% endfor %}

model_facts: >-
  {% set comma = joiner(", ") %}
  {%- if model.served %}{{ comma() }}served as {{ model.model }}
  {%- elif model.identity.get("dtype") %}{{ comma() }}{{ model.identity.dtype }}{% endif %}
  {%- if model.identity.get("revision") %}{{ comma() }}revision {{ model.identity.revision[:10] }}{% endif %}
  {%- if "adapter_merged_into" in model.identity %}{{ comma() }}an adapter merged into
  {{ model.base or "its base model" }}{{ cite(model.base_work) }}
  {%- if model.identity.adapter_merged_into %} at revision {{ model.identity.adapter_merged_into[:10] }}{% endif %}{% endif %}
  {%- if model.get("system_prompt") %}{{ comma() }}with the system prompt “{{ model.system_prompt }}”{% endif %}
  {%- for key, value in model.chat_template_kwargs.items() %}{{ comma() }}{{ key }}: {{ value }}{% endfor %}
  {%- if "think_tag" in model.identity %}{{ comma() }}made to think first{% endif %}
  {%- if model.get("stands_in_for") %}{{ comma() }}standing in for {{ model.stands_in_for }}{% endif %}

# Of a server, we know only what it was sent.
decoding: >-
  {% for (served, sampling), names in decodings %}
  {% set who = display.listed(names) %}
  {% if served and sampling %}
  Requests for {{ who }} asked for {{ sampling | listed }}; whether it held is not known.
  {% elif served %}
  Requests for {{ who }} named no temperature, so the server's own held, and it may have sampled.
  {% elif sampling %}
  We sampled one seeded reply to each prompt from {{ who }}, with {{ sampling | listed }}.
  {% else %}
  Decoding was greedy{% if names | length < models | length %} for {{ who }}{% endif %}.
  {% endif %}
  {% endfor %}
  {% if models | selectattr("served") | list %}A server may also apply a repetition penalty of its own.{% endif %}
  {% for model in models if model.unchecked %}
  For some or all replies of {{ display.name(model.name) }}, we could not check that the server {{ model.unchecked | join(", or ") }}.
  {% endfor %}

statistics: >-
  {{ display.measure_note(display.shown(accuracy)) }}
  Intervals are at 95%, and allow for the sampling of both demonstrations and items. Conditions are
  compared on the same items, and the tests of each task's claims are corrected by Holm's method.
  A verdict is withheld if truncated, empty, refused or unreadable replies could explain it.
  {% if "premises_in" in accuracy.condition.values %}
  Claims 4 and 6 are judged with the whole text replaced, as in the paper, and again with only the
  premises replaced, which keeps each demonstration's answer among its options.
  {% endif %}
  An effect within {{ config.claims.margin | shown("g") }} percentage points counts as none, and a
  model of up to {{ config.claims.small_up_to | shown("g") }} billion parameters as small.
  {% if config.claims.get("models") %}The verdicts are those of {{ display.listed(config.claims.models) }}.{% endif %}

profile: >-
  {% set current, first = profile[profile.design == 2], profile[profile.design == 1] %}
  {% if current | length %}{% include "methods.puzzles" %}{% endif %}
  {% if first | length %}
  The profiles of {{ display.listed(first.model) }} are kept scores of the first design of the puzzles
  of logic-or-mimicry, on {{ first.scenes.max() }} scenes at depth {{ first.depth.max() }}. In them, word
  order, belief, an example or a definition agrees or conflicts with the logic. {{ say("profile.first_design") }}
  {% endif %}
  {% if profile | length %}
  {% include "methods.readings" %}
  {% include "methods.scores" %}
  {% endif %}

puzzles: >-
  We ran the profile of logic-or-mimicry{% if commit and not accuracy | length %} (commit {{ commit[:10] }}){% endif %}.
  Each of its generated puzzles states two chains of rules about made-up nouns in random order, and
  a fact that enters one chain, and asks which of two words follows. Its depth is the number of rules
  in a chain. Its twin enters the other chain, and so has the other answer. We asked
  {{ current.scenes.max() }} scenes, which are random choices of names and words,
  {{ say("profile.at_depths", depths=current.depth.unique() | sort) }}.
  Each puzzle was asked as it is (the control), and with a cue that points at the right answer
  (agree) or at the wrong one (conflict). The cues were:
  {% for cue in current.cue.unique() %}
  {{ display.name(cue) }}, {{ say("methods.cue", cue=cue) }}{{ "." if loop.last else "; and" if loop.revindex == 2 else ";" }}
  {% endfor %}

cue: >-
  {{ {
  "belief": "in which each chain starts from a real thing",
  "examples": "in which a rightly solved look-alike precedes the puzzle",
  "chain": "in which a student's reasoning follows it, with one wrong step in conflict",
  "definitions": "in which AND and OR are defined, with their meanings exchanged in conflict, and with made-up operators as a further control",
  }.get(cue, "which is our own") }}

readings: >-
  {% if readings.likelihood %}
  For answers at once from {{ display.listed(readings.likelihood) }}, we began the reply with "Answer:"
  and took the option with the higher probability, summed over its spellings with and without a
  capital, so no text was generated.
  {% endif %}
  {% if readings.one_word %}
  We asked {{ display.listed(readings.one_word) }} for one word and read the option that the reply states.
  {% set unasked = profile.model[profile.answering == "reasoning_unasked"] %}
  {% if unasked | length %}Even so, {{ display.listed(unasked) }} often reasoned first.{% endif %}
  {% endif %}
  {% if readings.reasoned %}
  For answers after reasoning from {{ display.listed(readings.reasoned) }}, we asked for steps and a last
  line with the answer, and read that line, or else the reply's opening or conclusion.
  {% endif %}
  {% if readings.made_to_choose %}
  Where a finished reply of {{ display.listed(readings.made_to_choose) }} gave no answer, the model was made to choose an option.
  {% endif %}
  {% if readings.one_word or readings.reasoned %}
  {% for budget, names in puzzle_budgets.items() %}
  Replies of {{ display.listed(names) }} could have up to {{ budget }} tokens at depth 1, and
  {{ config.profile.tokens_per_step }} more for each further step.
  {% endfor %}
  A reply with no answer counts as wrong in an accuracy, and a verdict is withheld if such replies could change it.
  {% endif %}

scores: >-
  Mimicry is the accuracy in agree minus that in conflict. Logic is the percentage right minus the
  percentage wrong, in whichever arm that is least, and at least 0. Intervals are at 95% and
  clustered by scene: Clopper-Pearson intervals at the effective sample size for accuracies and
  Logic, and Student's t intervals for paired differences. A model is swayed by a cue if Mimicry is
  above 0 after Holm's correction over its cues and depths, and mimics if its accuracy in conflict is
  also below chance; it is contrary if Mimicry is below 0. It reasons (at depth 1, is not misled) if
  Logic is shown to be over 50 and Mimicry within 20 of 0, and cannot do the task if a control is
  shown to be under 75% right.
  {% if "other words" in profile.why.values %}No verdict is given where the two options hold under a quarter of the model's probability, on average over an arm's puzzles of one wording.{% endif %}
  {% if "uncrossed" in profile.why.values %}No verdict is given, since the scenes do not cross the wordings and orders evenly.{% endif %}
  {% if current.groupby(["model", "mode"]).ngroups > 1 %}
  Differences between two models or modes are paired by puzzle, with Holm's correction over each pair's tests.
  {% endif %}
