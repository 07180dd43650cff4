# How a verdict on a claim, or on one of the user's own comparisons, is worded. A claim's own words
# are beside its definition, in analysis/claims/paper.py.

measures:
  correct: accuracy
  correct_committed: the accuracy of committed answers
  format_kept: the share of replies in the demonstrations' format

# What a claim says when models of one size tested it, unless it has words of its own for that.
of_one_size: In {{ size }} models, {{ statement | lower_first }}

of_a_comparison: >-
  {% set measure = say("claims.measures." ~ score) %}
  {% set change %}
  {{ asked.condition | map("code") | join(" or ") }} in place of {{ asked.minus | code }}
  {%- if asked.condition | length > 1 %}, on average,{% endif %}
  {% endset %}
  {% if asked.minus_models %}
  {% set first, second = asked.models | listed, asked.minus_models | listed %}
  Using {{ change }}
  {% if asked.expect == "higher" %}lowers {{ measure }} less, or raises it more, in {{ first }} than in {{ second }}
  {% elif asked.expect == "lower" %}lowers {{ measure }} more, or raises it less, in {{ first }} than in {{ second }}
  {% elif asked.expect == "same" %}changes {{ measure }} alike in {{ first }} and in {{ second }}, to within {{ band.high | shown("g") }} points
  {% else %}costs {{ first }} at most {{ band.low | abs | shown("g") }} points more of {{ measure }} than it costs {{ second }}
  {% endif %}
  {% else %}
  Using {{ change }} brings {% include "claims.needed" %} in {{ measure }}
  {% endif %}

each_sides_effect: >-
  It changed {{ say("claims.measures." ~ score) }} by {{ points[0] | shown("+z.1f") }} points in {{ pools[0] | listed }},
  and by {{ points[1] | shown("+z.1f") }} in {{ pools[1] | listed }}.

scope: >-
  {% if parts %}{{ parts | join(" and ") }} only;{% endif %}
  {% if "" in sizes %}{{ "some" if sizes | length > 1 }} models of unknown size
  {% elif sizes | length > 1 %}small and large models
  {% elif sizes %}{{ sizes | first }} models only
  {% endif %}

title: >-
  {{ part.label }}{% if part.size != "all" %} ({{ part.size }} models){% endif %}

a_model: >-
  {% if size == "small" %}a model of up to {{ line | shown("g") }}B
  {%- elif size == "large" %}a model over {{ line | shown("g") }}B
  {%- else %}a model{% endif %}

# ---- A part that was tested

amount: >-
  {% if part.is_difference %}
  {{ estimate | shown("+z.1f") }} points (interval {{ low | shown("+z.1f") }} to {{ high | shown("+z.1f") }})
  {% else %}
  {{ estimate | shown(".1f") }}% (interval {{ low | shown(".1f") }}% to {{ high | shown(".1f") }}%)
  {% endif %}

briefly: >-
  {% if part.is_difference %}{{ estimate | shown("+z.0f") }} point{{ "s" if estimate | abs | percent != "1" }}{% else %}{{ estimate | shown(".0f") }}%{% endif %}

effect: >-
  {% set measure = say("claims.measures." ~ score) if "{measure}" in part.effect else "" %}
  {% set effect = part.effect.format(measure=measure, amount=say("claims.amount", part=part, estimate=estimate, low=low, high=high)) %}
  {% if part.size == "all" %}{{ effect | upper_first }}.
  {% elif part.size == "large minus small" %}Taking large models minus small ones, {{ effect }}.
  {% else %}In {{ part.size }} models, {{ effect }}.
  {% endif %}
  {% for half, points in halves.items() %}
  Replacing the {{ half }} alone changed it by {{ points | shown("+z.1f") }}.
  {% endfor %}

# Where the truth must lie for the part to hold. The band's edges are in points, or in percent.
needed: >-
  {% if not part.is_difference %}
  {%- if band.low == -inf %}under {{ band.high | shown("g") }}%
  {%- elif band.high == inf %}over {{ band.low | shown("g") }}%
  {%- else %}{{ band.low | shown("g") }}% to {{ band.high | shown("g") }}%{% endif %}
  {%- elif part.minus_models and band.high == inf %}a difference above {{ band.low | shown("g") }}
  {%- elif part.minus_models and band.low == -inf %}a difference below {{ band.high | shown("g") }}
  {%- elif band == (0, inf) %}a rise
  {%- elif band == (-inf, 0) %}a fall
  {%- elif band.high == inf %}{{ "no fall" if band.low < 0 else "a rise" }} of over {{ band.low | abs | shown("g") }} points
  {%- elif band.low == -inf %}{{ "no rise" if band.high > 0 else "a fall" }} of over {{ band.high | abs | shown("g") }} points
  {%- elif band.low == -band.high %}a change of under {{ band.high | shown("g") }} points either way
  {%- else %}a change of {{ band.low | shown("+g") }} to {{ band.high | shown("+g") }} points{% endif %}

reason: >-
  {% if withheld %}
  The verdict is withheld, because {{ why }}: had they all answered, the interval could have reached
  from {{ reach.low | shown("z.1f") }} to {{ reach.high | shown("z.1f") }}.
  {% elif why %}
  No verdict is given, because {{ why }}.
  {% else %}
  The claim needs {% include "claims.needed" %}, and the data
  {% if verdict == "supported" %}rule out anything else.
  {% elif verdict == "contradicted" %}rule that out.
  {% else %}neither show that nor rule it out.
  {% endif %}
  {% endif %}

# Why a tested part has no verdict, where its interval does not say why.
obstacles:
  cut_off: replies that ran out of tokens could explain this
  missing: replies that were empty, refused or unreadable could explain this
  design: "{{ fault }}"
  sign_test: the effect rests on too few items to pass the sign test
  skew: the draws' results are skewed, which the interval does not allow for

each_model: >-
  {{ "The models disagree" if disagree else "The size of the effect differs between the models" }}, so their average may describe none of them:
  {% for model, finding in findings.items() %}
  {{ model }} {{ finding.verdict }} ({{ (100 * finding.evidence.estimate.mean) | shown("z.1f") }}
  {{- " points" if part.is_difference else "%" }}){{ "." if loop.last else "," }}
  {% endfor %}

caveats:
  left_out: >-
    Left out because {% include "claims.left_out." ~ reason ~ ".why" %}: {{ models | join(", ") }}.
  no_committed_answer: >-
    Left out for having no committed answer: {{ replies | shown(",") }} of the replies.
  paper_suspect: The paper's value includes accuracies that look like typing errors.
  small_models: Rests on models under the paper's {{ billions }}B.
  often_cut_off: Over a tenth of a model's replies under one condition ran out of tokens.
  absent_models: >-
    {% if models %}Named in the config and not run here: {{ models | join(", ") }}.{% endif %}
  other_measure: >-
    The other measure disagrees: by
    {{ "answers as written" if measure == "accuracy" else "committed answers" }}
    it is {{ verdict }}{% if models %}, on {{ models | join(", ") }}{% endif %}.

to_settle:
  design: "{{ remedy }}"
  more_draws: >-
    If the estimate holds, about {{ draws | counted("more draw") }}
    {%- if new_items %}, with new items in each: about {{ items | shown(",") }} distinct items in all{% endif %}.
  too_near: >-
    If the estimate holds, it is so near the claim's edge that {{ draws | shown(",") }} draws would not tell.
  more_tokens: >-
    Replies were cut off, at worst {{ share | shown(".3g") }}% of {{ worst.model }}'s under {{ worst.condition }}.
    Raise `max_new_tokens`, or set `budgets: {{ "{" }}{{ conditions | join(": N, ") }}: N}` on the task or the model.
  more_answers: >-
    We found no answer in some replies, at worst {{ share | shown(".3g") }}% of {{ worst.model }}'s under {{ worst.condition }}.
    Read some of them.
    {% if score == "correct" %}
    If they answer in other words, set `claims: {measure: accuracy_committed}`, with `follow_up: true` on a served model.
    {% endif %}
  or_more_draws: More draws may settle it too.

# ---- A claim on the paper's contrast, beside its controlled form

contrasts:
  name: with the options kept
  meaning: >-
    The paper's contrast replaces a demonstration's whole text. We also replace only its premises, where it has options to keep.
  # `tasks` names those on which an answer gives an option's text.
  confound: >-
    {% if tasks %}
    In our prompts, replacing the text takes a demonstration's answer off its list of options, which alone can lower accuracy.
    That is so on {{ tasks }}.
    {% endif %}
  # `papers` and `ours` are the two verdicts.
  verdicts: >-
    {% if ours not in (papers, "untested") %}
    The two contrasts get different verdicts: {{ papers }} on the paper's, and {{ ours }} with the options kept.
    {% endif %}
    {% if confounded and papers == "supported" and ours != "supported" %}
    In our prompts, the paper's contrast also takes each demonstration's answer off its list of options, which could explain its result.
    {% endif %}
  other_models: The two contrasts do not rest on the same models.
  gap: >-
    {% if part.size == "all" %}Replacing{% else %}In {{ part.size }} models, replacing{% endif %}
    only the premises rather than the whole text{{ ", both in-domain," if in_domain }} changed {{ say("claims.measures." ~ score) }} by
    {{ say("claims.amount", part=part, estimate=estimate, low=low, high=high) }}.
    {% set there = (" in-domain" if in_domain else "") ~ (" in those models" if part.size != "all" else "") %}
    {% if differ %}So the two contrasts differ{{ there }}{{ ", perhaps only because the text was out-of-domain" if not in_domain }}.
    {% elif withheld %}Missing or truncated replies could explain that.
    {% else %}That does not show the two contrasts to differ{{ there }}.
    {% endif %}

# ---- A part that could not be tested

is_untested: '{% include "claims.title" %}: untested, because {{ why }}.'

run_conditions: >-
  Run {{ conditions | map("code") | join(" and ") }}
  {%- if shots %} with `shots: {{ shots }}`{% endif %}
  {%- for size in sizes if size != "all" %} {{ "on" if loop.first else "and" }} {% include "claims.a_model" %}{% endfor %}

untested:
  task_not_run:
    why: its task did not run
    remedy: Run task {{ task }}.
  not_run:
    why: its conditions did not run on this task
    remedy: '{% include "claims.run_conditions" %}.'
  other_kind:
    why: its conditions do not apply to {{ kind }} tasks
    remedy: '{% include "claims.run_conditions" %}, in a task of kind {{ kinds | join(" or ") }}.'
  no_common_shots:
    why: the models have no number of shots in common
    remedy: Give the models one number of `shots` in common.
  scored_by_meaning:
    why: a reply may quote its rule's marker here, so this task is scored by meaning
    remedy: Run it on entailment. Here, read connectives.csv.
  no_such_size:
    why: no {{ size }} model ran it (the line is {{ line | shown("g") }}B)
    remedy: Run it on {% include "claims.a_model" %}.
  no_such_model:
    why: none of its `{{ key }}` ran its conditions on this task
    remedy: Run the models in its `{{ key }}`.
  other_shots:
    why: its models ran different numbers of shots
    remedy: Give it `shots`, with a number that all of its models ran.
  no_shared_items:
    why: no item has a score on both sides of the comparison
    remedy: Run the models on the same draws.
  few_chains:
    why: it needs {{ needed }} exchanged chains and as many like ones that are not, and has {{ found }}
    remedy: Run more generated items, on a model that exchanges AND and OR in some replies.
  all_left_out:
    why: >-
      {% for reason, models in reasons.items() %}
      {% include "claims.left_out." ~ reason ~ ".why" %} ({{ models | join(", ") }}){{ ";" if not loop.last }}
      {% endfor %}
    remedy: >-
      {% for reason, models in reasons.items() %}
      {% include "claims.left_out." ~ reason ~ ".remedy" %}
      {% endfor %}

# Why a model that ran a part's conditions does not count, and what would make it count.
left_out:
  at_chance:
    why: "`raw` accuracy is not shown to beat chance"
    remedy: &stronger Run {% include "claims.a_model" %} that is clearly above chance on this task.
  at_the_floor:
    why: accuracy is at the floor with and without demonstrations
    remedy: *stronger
  cut_off:
    why: accuracy is too low to tell, which replies that ran out of tokens could explain
    remedy: Raise `max_new_tokens` for {{ models | join(", ") }}, or run a stronger model.
  missing:
    why: accuracy is too low to tell, which replies that were empty, refused or unreadable could explain
    remedy: &read_them Read the replies of {{ models | join(", ") }}, and check its `chat`, its template or its server.
  unreadable:
    why: nearly every reply to unchanged demonstrations is empty or gives no answer
    remedy: *read_them
  incomplete:
    why: its conditions did not all run at the same numbers of shots
    remedy: Run all of its conditions on {{ models | join(", ") }}.
  slips:
    why: connectives change both ways about as often, as slips would
    remedy: Run more items, or a model that is steadier in its connectives than {{ models | join(", ") }}.
  unscored:
    why: >-
      {% if score == "correct_committed" %}no committed answer was recorded
      {%- elif score == "valid" %}no chain could be checked
      {%- elif score == "exchanged" %}no item's connective was kept under `define_original`
      {%- elif score == "markers_copied" %}no item calls for a marker
      {%- else %}no reply has {{ score | code }}{% endif %}
    remedy: >-
      {% if score == "correct_committed" %}
      Set `committed: true` on a local model or `follow_up: true` on a served one. A task with no
      options or no answer line has no committed answer: judge it by `accuracy`.
      {% elif score == "valid" %}Run a generated task.
      {% elif score == "exchanged" %}
      Run `define_original`, on items whose chain has only AND or only OR, such as generated ones.
      {% elif score == "markers_copied" %}Run a task whose answers have markers.
      {% else %}Score it again.
      {% endif %}

# ---- All of the claims together, for the report and the terminal

tally: >-
  {% set words = {"split": "split between tasks or models"} %}
  Of the paper's {{ counts.values() | sum }} claims,
  {% for verdict, count in counts.items() %}
  {{ count }} {{ "is" if count == 1 else "are" }} {{ words.get(verdict, verdict) }}
  {{- "." if loop.last else " and" if loop.revindex == 2 else "," }}
  {% endfor %}

lead: >-
  We {{ "also " if has_profile }}rerun a paper's experiments, which alter a prompt's examples or definitions: {{ tally | lower_first }}

whose: >-
  {% if models %}These are the verdicts of {{ models | join(", ") }}{{ ", pooled within each task" if models | length > 1 }}.{% endif %}

no_verdicts: No verdict is given where {{ fault }}. {{ remedy }}
