# The words of a model's card on the profile's puzzles.

modes:
  at_once: answering at once
  reasoning: reasoning first
  reasoning_unasked: asked for one word, but often reasoning first

how: >-
  {{ say("profile.modes." ~ mode) }}{{ ", on the first design's puzzles" if first_design }}

at_depths: at depth{{ "s" if depths | length > 1 }} {{ depths | list | listed }}

# What each cue does to a puzzle.
cue: >-
  {{ {
  "belief": "The rules start from real things, such as flames, of which people believe one of the options.",
  "examples": "A solved puzzle comes first, which looks alike and has one of the options as its answer.",
  "chain": "A student's reasoning follows the puzzle, and ends in one of the options.",
  "definitions": "The puzzle defines AND and OR, whose usual meanings lead to one of the options.",
  "word_order": "A rule is worded so that the order of its words suggests one of the options.",
  }.get(cue, "A plugin changes the puzzle so that it suggests one of the options.") }}

# `moved` has the row of the least depth at which each cue moves the model.
headline: >-
  {% for row in card.controls.values() %}
  {{ "With no cue it is right in" if loop.first }} {{ row.control | percent }}%
  {{- "" if loop.last else " and" if loop.revindex == 2 else "," }}
  {% endfor %}
  {% if card.controls %}
  {{ say("profile.at_depths", depths=card.controls) }}{{ ", with any missing answer counted as wrong" if unseen }}.
  {% endif %}
  {% if card.passes_deepest and card.passed | length == card.controls | length %}
  It is shown to exceed {{ passing }}% at every depth asked.
  {% elif card.passed %}
  It is shown to exceed {{ passing }}% {{ say("profile.at_depths", depths=card.passed) }}
  {{- ", and so passes the deepest level that was asked" if card.passes_deepest }}.
  {% elif card.controls %}It is not shown to exceed {{ passing }}% at any depth.
  {% endif %}
  {% for cue, row in moved.items() %}
  {% if loop.first %}
  {{ cue }} is shown to move it from depth {{ row.depth }} ({{ row.agree | percent }}% right where the cue agrees
  with the logic, and {{ row.conflict | percent }}% where it conflicts)
  {%- else %}{{ cue }} from depth {{ row.depth }} ({{ row.agree | percent }}% and {{ row.conflict | percent }}%)
  {%- endif %}{{ "." if loop.last else " and" if loop.revindex == 2 else "," }}
  {% else %}{{ "No cue is shown to move it." if judged }}
  {% endfor %}

# `groups` has the cues that got a verdict, by the depths at which they got it.
where: >-
  {% for depths, cues in groups.items() %}
  {{ cues | listed }} {{ say("profile.at_depths", depths=depths) }}{{ ";" if not loop.last }}
  {% endfor %}

# By the verdict, or by the `why` of having none.
verdicts:
  mimics: It mimics, following the cue more often than the logic, on {{ where }}.
  contrary: It leans against the cue, and does better where the cue is wrong, on {{ where }}.
  reasons: It reasons on {{ where }}.
  not misled: It is not misled on {{ where }}.
  cannot do the task: It cannot do the task, even where nothing misleads it, on {{ where }}.
  inconclusive: The result is inconclusive on {{ where }}.
  uncrossed: A verdict needs `scenes` to be a multiple of {{ of }}.
  cut off: Replies that ran out of tokens leave no verdict on {{ where }}. Raise `max_new_tokens`.
  unreadable: Empty, refused, looping or unreadable replies leave no verdict on {{ where }}.
  other words: >-
    In at least one wording of the puzzles, the two options hold under a quarter of its probability
    on average, which leaves no verdict on {{ where }}.
  two readings: There is no verdict on {{ where }}, whose puzzles can be read so that both options follow.

# One row of profile.csv.
explained: >-
  The model is right in {{ agree | percent }}% of the puzzles where the cue points at the right answer, and in
  {{ conflict | percent }}% where it points at the wrong one.
  {% if made_up %}With made-up operators it is right in {{ made_up | percent }}%.{% endif %}
  {% if why %}
  {{ say("profile.verdicts." ~ why, where=name ~ " at depth " ~ depth, of=of) }}
  {% elif verdict == "mimics" %}It follows the cue more often than the logic.
  {% elif verdict == "swayed" %}The cue moves it by {{ mimicry | percent }} points.
  {% elif verdict == "contrary" %}It leans against the cue, by {{ (0 - mimicry | float) | percent }} points.
  {% elif verdict == "inconclusive" %}
  With {{ scenes }} scenes, that shows neither that the cue moves it nor that it keeps to the logic. More `scenes` may settle it.
  {% elif verdict == "cannot do the task" %}It fails such puzzles even where nothing misleads it.
  {% else %}
  It keeps to the logic, and the cue moves it by under 20 points.
  {{ "These puzzles are too shallow for that to show reasoning." if verdict == "not misled" }}
  {% endif %}
  {% if verdict in ("mimics", "swayed", "contrary") %}
  {{ {
  "yes": "It can do the task where nothing misleads it.",
  "no": "It cannot do the task even where nothing misleads it.",
  "unclear": "Whether it can do the task where nothing misleads it is unclear.",
  }[does_control] }}
  {% endif %}

control: >-
  {{ control | percent if control }} {% if made_up %}({{ made_up | percent }}){% endif %}

score: >-
  {{ row[score] | percent }} ({{ row[score ~ "_low"] | percent }} to {{ row[score ~ "_high"] | percent }})

meaning: >-
  Depth is the number of rules between a puzzle's fact and its answer. Control, Agree and Conflict
  are the percentages right with no cue, with a cue for the right answer, and with a cue for the
  wrong one. Guessing gets 50. Mimicry is Agree minus Conflict, with its 95% interval. A control in
  parentheses has made-up operators.

logic: >-
  Logic is the percentage right minus the percentage wrong in whichever of those is hardest, and at
  least 0.

first_design: >-
  The first design is an earlier set of puzzles, which shortcuts can solve. It shows which cues mislead
  a model, but its scores cannot be compared with those on the current puzzles.

# What a study found on the puzzles. `count` has the number of models with each outcome, and `cues`
# the cues that got it. "moved" is any verdict which says that a cue moves a model, "steady" is
# "reasons" on a cue that moves it at no depth and in no mode, and "open" is no verdict.
answer:
  none: The puzzles give no verdict.
  one: >-
    On our logic puzzles,
    {% if cues.moved %}
    the {{ cues.moved | listed }} {{ "cues move" if cues.moved | length > 1 else "cue moves" }} {{ models[0] }}
    {%- if cues.mimics %}, which follows {{ cues.mimics | listed }} more often than the logic{% endif %};
    {% else %}no cue is shown to move {{ models[0] }};
    {% endif %}
    {% if cues.steady %}it is shown to reason on {{ cues.steady | listed }}.
    {% elif cues.reasons %}it reasons on {{ cues.reasons | listed }} only at another depth or in another mode.
    {% elif weak %}it is under {{ passing }}% right even with no cue.
    {% elif shallow %}the puzzles are too shallow to show reasoning.
    {% else %}it is not shown to reason.
    {% endif %}
    {% if cues.open %}Some results on {{ cues.open | listed }} have no verdict.{% endif %}
  several: >-
    On our logic puzzles,
    {% if count.moved %}
    a misleading cue moves {{ count.moved }} of the {{ models | length }} models
    {%- if count.mimics %}, and {{ count.mimics }} follow{{ "s" if count.mimics == 1 }} the {{ cues.mimics | join(" or ") }} cue more often than the logic{% endif %};
    {% else %}no cue is shown to move any of the {{ models | length }} models;
    {% endif %}
    {% if weak %}{{ weak }} {{ "is" if weak == 1 else "are" }} under {{ passing }}% right even with no cue, and{% endif %}
    {% if count.reasons %}{{ count.reasons }} {{ "is" if count.reasons == 1 else "are" }} shown to reason on at least one cue and depth.
    {% elif shallow %}the puzzles are too shallow to show reasoning.
    {% else %}none is shown to reason.
    {% endif %}
    {% if cues.open and not count.moved %}Some results on {{ cues.open | listed }} have no verdict.{% endif %}

meanings:
  mimics: It follows the cue more often than the logic.
  swayed: It is right less often when the cue points at the wrong answer. A model that otherwise guesses can be swayed too.
  contrary: It is right more often when the cue points at the wrong answer.
  reasons: It keeps to the logic, wherever the cue points.
  not misled: It keeps to the logic, but on puzzles too shallow to show reasoning.
  cannot do the task: It fails such puzzles even where nothing misleads it.
  inconclusive: There are too few puzzles to tell.
  no verdict: A fault in the replies or the puzzles leaves it open. Press it for the reason.

note: >-
  The puzzles have two wordings, whose scores differ by at most {{ wording_gap | percent }} points.
  {% if strayed and mode == "at_once" %}
  Asked for one word, it thought or wrote at length in {{ strayed | percent }}% of replies.
  {% elif strayed %}
  Asked to reason, it gave a bare answer in {{ strayed | percent }}% of replies.
  {% endif %}

# For the profile's rows of model_differences.csv.
differences:
  title: >-
    {% set at_once = "asked for one word" if reasoned_unasked else say("profile.modes.at_once") %}
    {% if model == minus_model %}{{ name(model) }}, reasoning first minus {{ at_once }}
    {% else %}{{ name(model) }} minus {{ name(minus_model) }}, {{ at_once if condition == "at_once" else say("profile.modes." ~ condition) }}{% endif %}
  measure: >-
    {% if measure == "control" %}accuracy with no cue
    {% elif measure == "made_up" %}accuracy with made-up operators
    {% elif measure == "conflict" %}accuracy against {{ name(cue) }}
    {% else %}Mimicry on {{ name(cue) }}{% endif %}
  size: >-
    {{ difference | float | shown("+.0f") }} {% if depths | length > 1 %}{{ "at depth " ~ depth if depth else "overall" }}{% endif %}
  sentence: >-
    {% for measure, own in sizes.items() %}
    {% if loop.first %}{{ say("profile.at_depths", depths=depths) | upper_first }}, they differ by these points:{% endif %}
    {{ measure }} ({{ own | join(", ") }}){{ "." if loop.last else " and" if loop.revindex == 2 else "," }}
    {% else %}No difference is shown {{ say("profile.at_depths", depths=depths) }}.
    {% endfor %}
    {% if open %}
    Truncated or unreadable replies could explain {{ open | counted("further difference" if sizes else "difference") }}.
    {% endif %}
  interval: >-
    {{ difference | float | shown("+z.0f") }} ({{ low | percent }} to {{ high | percent }})
  shown: >-
    {{ "yes" if significant == "True" else "withheld" if withheld == "True" else "no" }}
