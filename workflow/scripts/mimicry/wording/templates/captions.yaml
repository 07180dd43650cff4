# The notes that stand under Table 2 and the figures.

measure: >-
  {% if committed %}
  Accuracy is of committed answers: the option that a model picks when made to choose
  {%- if as_written %}, except on {{ as_written }}, where answers are read as written{% endif %}.
  {% elif our_own %}
  Unanswered replies count as wrong.
  {% endif %}

# `tasks` holds, for each task, the worst cell of a few conditions and the number of other conditions.
truncation: >-
  {% for task, (cells, more) in tasks.items() %}
  {{ "Replies often ran out of tokens. At worst, on" if loop.first }}
  {{ name(task) }}:
  {% for cell in cells %}
  {{ name(cell.condition) }} {{ cell.truncated | shown(".0f") }}%
  {%- if several_models %} ({{ name(cell.model) }}){% endif %}{{ "," if not loop.last }}
  {%- endfor %}
  {%- if more %}, and {{ more }} more{% endif %}{{ "." if loop.last else ";" }}
  {% endfor %}

table2: >-
  Accuracy in percent under each condition. {{ measure }}
  {% if is_empty %}This study ran none of the conditions of Table 2.
  {% elif left_out %}Left out, as they ran only the conditions with definitions: {{ left_out }}.
  {% endif %}
  {% if has_intervals %}
  Brackets hold the 95% interval{{ ", and parentheses the share unanswered" if not all_committed }}.
  {{ truncation }}
  {% endif %}
  A blank cell's condition does not apply to its task.
  {% if has_suspects %}A question mark flags a likely typing error in the paper.{% endif %}

# What follows a task's name in Table 2. `cell` is a row of accuracy.csv, less its empty columns.
table2_task: >-
  {{ cell.kind }}
  {%- if "n" in cell %}, n = {{ cell.n }}{% endif %}
  {%- if "chance" in cell %}, chance {{ cell.chance | shown(".1f") }}{% endif %}
  {%- if "best_shallow" in cell %}, best shallow rule {{ cell.best_shallow | shown(".1f") }}{% endif %}

# `answers` and `draws` are the fewest and the most behind one bar, or one number if they are equal.
error_bars: >-
  Error bars are 95% intervals, from {{ answers | join(" to ") }} answers
  {%- if draws == [1] %} in one draw of demonstrations
  {%- elif draws %} in {{ draws | join(" to ") }} draws of demonstrations{% endif %}.
  {{ measure }} {{ truncation }}
  {% if looped > 0 %}Up to {{ looped | shown(".0f") }}% of replies looped, with no written answer.{% endif %}

setting: >-
  {{ tasks }} with {{ shots | join(" and ") }} {{ "demonstration" if shots == [1] else "demonstrations" }}

generations: >-
  {{ family }} spans the generations {{ generations | listed }}, which differ in training as well as in size.

# The summary figure. `alone` names the tasks on which a claim has only the paper's contrast.
controlled: >-
  {{ say("claims.contrasts.meaning") }}
  {% if drawn %}A dagger marks that controlled contrast, which has a verdict of its own.{% endif %}
  {% if alone %}It is untested on {{ alone }}.{% endif %}
  {{ say("claims.contrasts.confound", tasks=confounded) }}

# Figures 2-4. `tasks` names the paper's task, and is empty if none of its models is drawn.
papers_models: >-
  {% if tasks %}
  The grey background marks the paper's numbers on {{ tasks }} (arXiv 2402.12091, Table 2), which have no error bars.
  Its prompts, items and scoring differ from ours, so compare the gaps between conditions, and not the accuracies.
  {% if suspect %}Some of its numbers for {{ suspect }} look like typing errors.{% endif %}
  {% elif asked %}
  The paper's models are not shown, as its Table 2 has none of these conditions at these shots on this kind of task.
  {% endif %}

# Figure 4.
scale_subject: >-
  Accuracy across {{ across }}, on {{ setting }}.
  {% if repeats_raw %}Each column changes the demonstrations in one way, and repeats the unchanged ones for comparison.{% endif %}

scale: >-
  {% if shots != papers_shots %}The paper shows {{ papers_shots }} shots, which were not run.{% endif %}
  {% if left_out %}Not run at {{ shots }} shots: {{ left_out }}.{% endif %}
  {% if largest_family == 1 %}No family has a second model{{ " among ours" if beside_papers }}, so there is no trend to see{{ " in them" if beside_papers }}.{% endif %}

profile: >-
  Accuracy on the profile's puzzles {{ say("profile.at_depths", depths=depths) }}, with no cue, and
  where a cue points at the wrong answer. Depth is the number of rules between a puzzle's fact and
  its answer. {% include "captions.profile_doubtful" %}

profile_sizes: >-
  The profile across {{ across }}, for each family, {{ say("profile.at_depths", depths=depths) }}.
  Logic is 100 for a model that is right whichever way a cue points, and Mimicry is 100 for one that
  always follows the cue. A coin scores 0 on both. {{ generations | join(" ") }}
  {% if unsized %}Left out, as no size is stated: {{ unsized }}.{% endif %}
  {% include "captions.profile_doubtful" %}

profile_doubtful: >-
  {% if doubtful %}Scores that get no verdict are left out, for {{ doubtful }}.{% endif %}

profile_notes: >-
  Error bars are 95% intervals, over {{ scenes }} scenes.
  {% if first_design %}These are kept scores of the profile's first design, less its Word order cue.{% endif %}
  {% if earlier %}Left out, as their scores are of the profile's first design: {{ earlier }}.{% endif %}
  {{ say("profile.first_design") if first_design or earlier }}

profile_table: >-
  The profile {{ say("profile.at_depths", depths=depths) }}, on {{ card.rows[0].scenes }} scenes.
  {{ say("profile.meaning") }} {{ say("profile.logic") }}
  A verdict is corrected for the cues and depths of one model in one mode, and an interval is not.
  {{ say("profile.first_design") if card.first_design }}
