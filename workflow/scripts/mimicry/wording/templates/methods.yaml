# The methods paragraph, as plain text. It is escaped for LaTeX or Markdown afterwards.

paragraph: >-
  {% if accuracy | length %}
  {% include "methods.design" %}
  {% include "methods.tasks" %}
  {% include "methods.models" %}
  {% include "methods.decoding" %}
  {% include "methods.statistics" %}
  {% include "methods.profile" %}
  {% else %}
  {% include "methods.profile" %}
  {% include "methods.models" %}
  {% include "methods.decoding" %}
  {% endif %}

design: >-
  We follow the design of Yan et al.{{ cite(paper_on("the paper")) }}, as implemented in
  logic-or-mimicry{% if commit %} (commit {{ commit[:10] }}){% endif %}.
  {% if commit and commit.endswith("-dirty") %}We ran it with changes of our own.{% endif %}
  {% if analysis_commit and analysis_commit != commit %}Its kept replies were analysed at commit {{ analysis_commit[:10] }}.{% endif %}
  {% if shots %}Prompts held {{ shots | listed }} demonstrations.{% endif %}
  The conditions were: {{ display.named(accuracy.condition) | map("lower") | listed | replace("and, or", "AND, OR") }}.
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
  {{ display.name(model.name) }} ({{ say("methods.model_facts", model=model) }}){{ cite(model.work) }}
  {{- "." if loop.last else " and" if loop.revindex == 2 else "," }}
  {% endfor %}

model_facts: >-
  {% set comma = joiner(", ") %}
  {%- if model.served %}{{ comma() }}served as {{ model.model }}
  {%- elif model.identity.get("dtype") %}{{ comma() }}{{ model.identity.dtype }}{% endif %}
  {%- if model.identity.get("revision") %}{{ comma() }}revision {{ model.identity.revision[:10] }}{% endif %}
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
  Decoding was greedy{% if decodings | length > 1 %} for {{ who }}{% endif %}.
  {% endif %}
  {% endfor %}

statistics: >-
  {{ display.measure_note(display.shown(accuracy)) }}
  Intervals are at 95%, and allow for the sampling of both demonstrations and items. Conditions are
  compared on the same items, and the tests of each task's claims are corrected by Holm's method.
  An effect within {{ config.claims.margin | shown("g") }} percentage points counts as none, and a
  model of up to {{ config.claims.small_up_to | shown("g") }} billion parameters as small.
  {% if config.claims.get("models") %}The verdicts are those of {{ display.listed(config.claims.models) }}.{% endif %}

profile: >-
  {% if profile | length %}
  The profile of logic-or-mimicry asked about {{ profile.scenes.max() }} scenes of generated puzzles
  at depth {{ config.profile.depth }}, answered {{ display.named(profile["mode"]) | listed }}. In them,
  word order, belief, an example or a definition agrees or conflicts with the logic. Its intervals
  are at 95%, over scenes.
  {% endif %}
