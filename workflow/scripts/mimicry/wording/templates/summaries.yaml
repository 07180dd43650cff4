# How one model did on one task. Readers see each after "On <the task>,".

accuracy: >-
  {% macro cut_off(cell) %}
  {%- if cell.truncated > often %} ({{ cell.truncated | shown(".0f") }}% of those replies ran out of tokens){% endif %}
  {%- if cell.missing > often and measure == "accuracy" %} ({{ cell.missing | shown(".0f") }}% of those replies were empty, refused or unreadable){% endif %}
  {%- endmacro %}
  It is right in {{ raw[measure] | shown(".0f") }}% of the items after {{ raw.shots | counted("intact demonstration") }}
  {{- ", when made to choose" if measure == "accuracy_committed" }}{{ cut_off(raw) }}
  {%- if raw.chance > 0 %}, {{ "above" if beats_chance else "not shown to beat" }} chance ({{ raw.chance | shown(".0f") }}%){% endif %}
  {%- if zero_shot %}, and in {{ zero_shot[measure] | shown(".0f") }}% with none{{ cut_off(zero_shot) }}{% endif %}.

# `worse` and `better` give the effects that were shown, in points, by what was changed.
changes: >-
  {% for word, changes in [("worse", worse), ("better", better)] if changes %}
  It does {{ word }}
  {% for changed, points in changes.items() %}
  {{ say("summaries.changed", changed=changed) }} (by {{ "up to" if points | length > 1 }} {{ points | max | shown(".0f") }} points)
  {{- "." if loop.last else " and" if loop.revindex == 2 else "," }}
  {% endfor %}
  {% endfor %}
  {% for changed in withheld %}
  {% if loop.first %}
  {{ "Empty, refused, unreadable or truncated replies" if "missing" in withheld.values() else "Replies that ran out of tokens" }}
  leave it open how it does
  {% endif %}
  {{ say("summaries.changed", changed=changed) }}{{ "." if loop.last else " and" if loop.revindex == 2 else "," }}
  {% endfor %}
  {% if worse or better or withheld %}
  {% elif differing %}
  Taken alone, its accuracy differs under {{ differing | unique | map("code") | list | listed }}, but that settles none of the paper's claims.
  {% else %}No change to the demonstrations is shown to move that.
  {% endif %}

too_small: The study is too small to say what that depends on.

# What was changed: a part of the demonstrations, or else one condition.
changed: >-
  {{ {
  "none": "with no demonstrations",
  "none_described": "when the format is described in place of demonstrations",
  "text": "when we corrupt their text",
  "premises_in": "when we corrupt their premises alone",
  "options_in": "when we corrupt their options alone",
  "chain": "when we corrupt their reasoning",
  "pattern": "when we corrupt their markers",
  "answer": "when we corrupt their answers",
  }.get(changed, "under " ~ changed | code) }}

connectives: >-
  {% if verdict == "reasons" %}It follows the new meanings when AND and OR are swapped
  {% elif verdict == "mimics" %}It keeps the usual meanings of AND and OR when they are swapped
  {% elif verdict == "cannot do the task" %}It cannot apply AND and OR, even with their usual meanings
  {% elif verdict == "contrary" %}It does better when AND and OR are swapped
  {% else %}It does worse when AND and OR are swapped
  {% endif %}
  (as written, {{ agree | shown(".0f") }}% right before the swap and {{ conflict | shown(".0f") }}% after it,
  on the items whose answer it changes).

on_task: On {{ task }}, {{ summary | lower_first }}
