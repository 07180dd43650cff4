# The words of a model's card on the profile's puzzles.

modes:
  at_once: answering at once
  reasoning: reasoning first

# For each cue: its name within a sentence, what a mimic follows, and what the puzzle does.
cues:
  word_order:
    name: word order
    lure: the order of the words
    puzzle: A rule is worded backwards, so that the order of its words suggests an answer.
  belief:
    name: belief
    lure: what is true of the real world
    puzzle: A story has facts that are false of the real world, such as that snails are fast.
  examples:
    name: examples
    lure: the answer to a look-alike example
    puzzle: A solved puzzle comes first, which looks alike and may have the other answer.
  definitions:
    name: definitions
    lure: the usual meanings of AND and OR
    puzzle: The puzzle defines AND and OR, and may swap their usual meanings.

lure: '{{ say("profile.cues." ~ cue ~ ".lure") }}'
lures: >-
  {% for cue in cues %}{% include "profile.lure" %}{{ "" if loop.last else " and " if loop.revindex == 2 else ", " }}{% endfor %}
names: >-
  {% for cue in cues %}{{ say("profile.cues." ~ cue ~ ".name") }}{{ "" if loop.last else " and " if loop.revindex == 2 else ", " }}{% endfor %}

# By the verdict, for all of the cues that got it.
headline:
  reasons: >-
    {% if every_cue %}It reasons: it keeps to the logic against every cue.
    {% else %}It keeps to the logic against {% include "profile.lures" %}.{% endif %}
  mimics: 'It mimics: it follows {% include "profile.lures" %}, and not the logic.'
  cannot do the task: >-
    {% if every_cue %}It fails these puzzles even where nothing misleads it, so it neither reasons nor mimics here.
    {% else %}It fails the puzzles on {% include "profile.names" %} even where nothing misleads it.{% endif %}
  mixed: On {% include "profile.names" %} it is shown neither to reason nor to mimic.
  no verdict: On {% include "profile.names" %} its replies allow no verdict.

# For one cue, by its `why` in profile.csv, or else by its verdict.
verdict:
  reasons: It follows the logic, and not {% include "profile.lure" %}.
  mimics: It follows {% include "profile.lure" %}, and not the logic.
  cannot do the task: It fails such puzzles even where nothing misleads it.
  the model: >-
    It can do the task, and is right only part of the time. That is the model: more scenes would not change it.
  few scenes: >-
    With {{ scenes }} scenes we cannot tell whether it follows the logic or {% include "profile.lure" %}.
    More `scenes` may settle it.
  uncrossed: A verdict needs `scenes` to be a multiple of {{ of }}.
  cut off: >-
    {{ truncated | float | shown(".0f") }}% of its replies ran out of tokens, and could decide it. Raise `max_new_tokens`.
  other words: >-
    The two options make up only {{ option_share | float | shown(".0f") }}% of what it would say, so
    its choice between them shows little.

scores: >-
  {% macro score(mean, low, high) -%}
  {{ mean | float | shown("z.0f") }} ({{ low | float | shown("z.0f") }} to {{ high | float | shown("z.0f") }})
  {%- endmacro %}
  Logic {{ score(logic, logic_low, logic_high) }}, Mimicry {{ score(mimicry, mimicry_low, mimicry_high) }}

meaning: >-
  Logic is 100 for a model that is right whichever way a cue points. Mimicry is 100 for one that
  always follows the cue. A coin scores 0 on both.

note: >-
  The puzzles have two wordings, whose scores differ by at most {{ wording_gap | shown(".0f") }} points.
  {% if strayed and mode == "at_once" %}
  Asked for one word, it used more in {{ strayed | shown(".0f") }}% of replies, and may have reasoned.
  {% elif strayed %}
  Asked to reason, it gave a bare answer in {{ strayed | shown(".0f") }}% of replies.
  {% endif %}
