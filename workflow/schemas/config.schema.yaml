# Written by docs/refresh_config.py.
$defs:
  BatchModel:
    additionalProperties: false
    description: The settings of a model that is asked through files of requests and responses.
    properties:
      backend:
        const: batch
        title: Backend
        type: string
      billions:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'Its size, in billions of parameters. For a local model the default is counted from
          the

          weights. A served model with no size counts as neither small nor large in the paper''s claims.'
        title: Billions
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'This model''s token budgets for single conditions, such as `{none: 512}`. A condition
          that is

          not listed here gets the larger of the model''s `max_new_tokens` and the entry in the task''s

          `budgets`.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'Set it to false for a base model, which is prompted with plain text in place of
          chat turns. A

          local model with no chat template gets false by default, unless its entry states all of

          `family`, `billions` and `backend`: its files are then not consulted.'
        title: Chat
        type: boolean
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in a

          field of this name in each request.'
        title: Chat Template Kwargs
        type: object
      check_usage:
        default: true
        description: 'Set it to false for a server whose token counts are known to be wrong. We then cannot
          detect

          that the server has truncated a prompt.'
        title: Check Usage
        type: boolean
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: Overrides the study's `conditions` for this model.
        title: Conditions
      extra_body:
        additionalProperties: true
        description: 'Extra fields to send in each request. For example, `{repetition_penalty: 1}` turns
          off a

          server''s repetition penalty. Write a secret as `${VARIABLE}`, and it is read from the

          environment.'
        title: Extra Body
        type: object
      family:
        description: 'The group in which figures draw it, such as SmolLM2. The default is the last part
          of `model`,

          without the size.'
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      folder:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The folder for [its request and response files](../docs/services.md#batch-files);
          by default

          `results/<study>/batch/<name>`.'
        title: Folder
      follow_up:
        default: false
        description: 'If true, a reply that gives no answer is followed by a second request, which asks
          the model

          to choose an option. That choice is its

          [committed answer](../docs/method.md#the-committed-answer).'
        title: Follow Up
        type: boolean
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'Its release within the family, such as Llama 3. If a family mixes releases, the
          figure''s

          caption says so.'
        title: Generation
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the task''s token budget for this model. Raise it for a model that thinks
          before it

          answers.'
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for, in MB. The default is 4,000 plus 6,000 for each billion

          parameters, or 2,000 for a served model.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the id under which a server offers the
          model.
        minLength: 1
        title: Model
        type: string
      modes:
        anyOf:
        - items:
            enum:
            - at_once
            - reasoning
            type: string
          type: array
        - enum:
          - at_once
          - reasoning
          type: string
        - type: 'null'
        default: null
        description: Overrides the profile's `modes` for this model.
        title: Modes
      name:
        description: 'The model''s name in paths and tables. The default is the last part of `model`,
          in lower

          case.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      omit:
        default: []
        description: 'Parameters to leave out of each request, because the server refuses them: any of
          temperature,

          top_p, frequency_penalty and presence_penalty.'
        items:
          enum:
          - temperature
          - top_p
          - frequency_penalty
          - presence_penalty
          type: string
        title: Omit
        type: array
      partition:
        anyOf:
        - pattern: ^\w[\w.,-]*$
          type: string
        - type: 'null'
        default: null
        description: 'Its Slurm partition. The default is the study''s `gpu_partition` if the model asks
          for `gpus`,

          and otherwise the partition that the other jobs use.'
        title: Partition
      price:
        anyOf:
        - $ref: '#/$defs/Price'
        - type: 'null'
        default: null
        description: 'The prices of a million tokens, such as `{input: 2, output: 8}`. The target `preflight`
          uses

          them to estimate the study''s cost.'
      replicate:
        default: 0
        description: 'For a model that samples, each number gives a different set of samples. To get a
          second set,

          list the model again with another `name` and `replicate: 1`.'
        minimum: 0
        title: Replicate
        type: integer
      reported_as:
        anyOf:
        - items:
            minLength: 1
            type: string
          type: array
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The model id that the server reports in its replies. Set it if that id differs from
          `model`

          by more than a date, an owner or a file format, since

          [the run would stop](../docs/services.md#what-we-check).'
        title: Reported As
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The model''s commit on the hub; by default the latest. For a served model it is
          a label of

          your choice. Change that label when the server''s weights change, or cached replies from the
          old

          weights are reused.'
        title: Revision
      runtime:
        default: 240
        description: The time limit to ask Slurm for, in minutes.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: The number of jobs over which to split this model's prompts.
        maximum: 1000
        minimum: 1
        title: Shards
        type: integer
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `shots` for this model.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'The name of a model for which this one is a substitute, such as one of the paper''s
          that is

          not public. It is printed with the results.'
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'The training step of a checkpoint. Give all checkpoints of one training run the
          same

          `family`.'
        title: Step
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of this model''s prompts. It goes before the task''s own
          system

          message, if there is one. A base model gets it as the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'The names of the tasks that this model runs; by default all. The profile''s name
          here is

          `profile`.'
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'The [sampling](../docs/method.md#sampling) temperature. By default, and at 0, decoding
          is

          greedy.'
        title: Temperature
      token_parameter:
        default: max_tokens
        description: 'The name of the request field that sets the token budget: max_tokens or

          max_completion_tokens.'
        enum:
        - max_tokens
        - max_completion_tokens
        title: Token Parameter
        type: string
      top_k:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The number of most likely tokens to sample from. It needs a `temperature` above 0.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: The threshold for nucleus sampling. It needs a `temperature` above 0.
        title: Top P
    required:
    - model
    title: BatchModel
    type: object
  ClaimSettings:
    additionalProperties: false
    properties:
      margin:
        default: 5
        description: 'The equivalence margin, in percentage points. An effect that is shown to be smaller
          than this

          counts as no effect.'
        exclusiveMinimum: 0
        title: Margin
        type: number
      measure:
        default: accuracy
        description: 'The accuracy that verdicts use. accuracy scores the answer that the model wrote.

          accuracy_committed scores [its forced choice](../docs/method.md#the-committed-answer) among
          the

          options.'
        enum:
        - accuracy
        - accuracy_committed
        title: Measure
        type: string
      models:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'The models that are pooled for the verdicts in `claims.csv`; by default all.

          `claims_by_model.csv` also judges every model by itself.'
        title: Models
      small_up_to:
        default: 14
        description: 'Models up to this size, in billions of parameters, count as small. The rest count
          as

          large.'
        exclusiveMinimum: 0
        title: Small Up To
        type: number
    title: ClaimSettings
    type: object
  Comparison:
    additionalProperties: false
    properties:
      condition:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        description: 'The condition to test, or a list of conditions whose scores are averaged. The effect
          is that

          score minus the score of the baseline.'
        title: Condition
      expect:
        description: 'Your hypothesis about the condition''s score: higher or lower than the baseline''s,
          same

          (within the `margin` of `claims`), or no_worse (not lower by as much as that margin).'
        enum:
        - higher
        - lower
        - same
        - no_worse
        title: Expect
        type: string
      measure:
        anyOf:
        - enum:
          - accuracy
          - accuracy_committed
          - format_adherence
          type: string
        - type: 'null'
        default: null
        description: 'The score to compare: accuracy, accuracy_committed or format_adherence. The default
          is the

          `measure` of `claims`.'
        title: Measure
      minus:
        default: raw
        description: The baseline condition.
        title: Minus
        type: string
      minus_models:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'Other models, whose effect is subtracted from the effect in `models`. `expect` is
          then about

          that difference. For example, higher means that accuracy falls less, or rises more, in `models`

          than in these.'
        title: Minus Models
      models:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'The models to pool, with equal weight. Weak models are not left out. The default
          is all

          models that ran all of the conditions.'
        title: Models
      name:
        description: A one-line title for the comparison.
        pattern: ^\w[^\n]{0,79}$
        title: Name
        type: string
      shots:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of shots at which to compare. By default the effect is averaged over
          all of

          them.'
        title: Shots
      task:
        description: The name of the task.
        title: Task
        type: string
    required:
    - name
    - task
    - condition
    - expect
    title: Comparison
    type: object
  EntailmentBankTask:
    additionalProperties: false
    properties:
      answer_cue:
        anyOf:
        - pattern: ^\S([^\n]{0,58}\S)?$
          type: string
        - type: 'null'
        default: null
        description: The words that begin the line on which a reply states its answer; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: 'Whether each demonstration ends with a line that states its answer. For entailment,
          false

          gives the paper''s format: the chain just ends, and its last inference is scored as the

          answer.'
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Different token budgets for single conditions, such as `{none: 512}`.'
        title: Budgets
        type: object
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'Overrides the study''s `conditions` for this task. A model that has its own `conditions`
          runs

          only those that are in both lists.'
        title: Conditions
      distractors:
        default: true
        description: 'Whether to add [irrelevant facts](../docs/data.md#distractors) that share words
          with the

          wrong options. Without them, word overlap solves most items.'
        title: Distractors
        type: boolean
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `draws` for this task.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Replaces [the instruction](../docs/extending.md#change-the-wording) that comes before
          the

          first question. `{cue}` in it stands for the `answer_cue`.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. By default a dataset''s items are divided
          as evenly as

          possible among the draws, so that each is asked once, and a generated task has 8 in each

          draw.'
        title: Items
      kind:
        description: 'The type of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md#add-a-kind).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Demonstrations with more words than this are dropped in the same way.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Test items with more words than this are dropped, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: The token budget, which is the most tokens that a reply may have.
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'The task''s name in paths and tables. It may have letters, digits, dots, dashes
          and

          underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` includes this task''s prompts and replies. By default it does
          so only if

          we know that the data''s licence allows it and no condition is a plugin''s, so that the report
          is

          safe to share.'
        title: Quote In Report
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the study''s `shots` for this task. A model that has its own `shots` runs
          only the

          numbers that are in both lists.'
        title: Shots
      source:
        const: entailment_bank
        title: Source
        type: string
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for this task''s prompts. A base model gets it as the prompt''s
          first

          paragraph.'
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Replaces the layout of a question. It can use `{given}` (the premises or passage),

          `{question}`, `{options}` and `{vocabulary}` (a translation''s predicates and constants).'
        title: Template
    required:
    - name
    - kind
    - source
    title: EntailmentBankTask
    type: object
  FigureSettings:
    additionalProperties: false
    properties:
      axis:
        anyOf:
        - enum:
          - size
          - step
          - name
          type: string
        - type: 'null'
        default: null
        description: 'The x-axis of Figure 4 and of `figures/profile_sizes`: size, step or name. The default
          is the

          first of those on which no two models of a family have the same value.'
        title: Axis
      column_width:
        default: 3.03
        description: The width of one column of your paper, in inches. Narrow figures are drawn at this
          width.
        exclusiveMinimum: 0
        title: Column Width
        type: number
      figure2:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The model family that Figure 2 shows; by default the study's first.
        title: Figure2
      figure3:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The model family that Figure 3 shows; by default the study's second.
        title: Figure3
      font:
        default: DejaVu Sans
        description: 'The name of an installed font. DejaVu Sans, DejaVu Serif and STIXGeneral, which
          looks like

          Times, are always available.'
        minLength: 1
        title: Font
        type: string
      font_size:
        default: 8
        description: The font size, in points.
        maximum: 14
        minimum: 5
        title: Font Size
        type: number
      page_width:
        default: 6.3
        description: 'The width of your paper''s text across both columns, in inches. All other figures
          are drawn at

          this width.'
        exclusiveMinimum: 0
        title: Page Width
        type: number
      paper_models:
        anyOf:
        - items:
            enum:
            - LLaMA2-7B-Chat
            - LLaMA2-13B-Chat
            - LLaMA2-70B-Chat
            - Qwen-7B-Chat
            - Qwen-14B-Chat
            - Qwen-72B-Chat
            - Qwen-200B-Chat
            type: string
          type: array
        - enum:
          - LLaMA2-7B-Chat
          - LLaMA2-13B-Chat
          - LLaMA2-70B-Chat
          - Qwen-7B-Chat
          - Qwen-14B-Chat
          - Qwen-72B-Chat
          - Qwen-200B-Chat
          type: string
        - type: 'null'
        default: null
        description: 'The paper''s models to draw beside yours in Figures 2-4, from its Table 2. They
          are

          LLaMA2-7B-Chat, LLaMA2-13B-Chat, LLaMA2-70B-Chat, Qwen-7B-Chat, Qwen-14B-Chat, Qwen-72B-Chat
          and

          Qwen-200B-Chat.'
        title: Paper Models
      share_axes:
        default: false
        description: If true, Figure 4 draws all families of a task in one row of panels, on the same
          axes.
        title: Share Axes
        type: boolean
      task:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'The task that Figures 2-4 and `figures/likelihood` show. The default is all entailment
          tasks,

          or the first task if there is none. Every task also has its own figures, in `figures/tasks/`.'
        title: Task
    title: FigureSettings
    type: object
  FileTask:
    additionalProperties: false
    properties:
      answer_cue:
        anyOf:
        - pattern: ^\S([^\n]{0,58}\S)?$
          type: string
        - type: 'null'
        default: null
        description: The words that begin the line on which a reply states its answer; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: 'Whether each demonstration ends with a line that states its answer. For entailment,
          false

          gives the paper''s format: the chain just ends, and its last inference is scored as the

          answer.'
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Different token budgets for single conditions, such as `{none: 512}`.'
        title: Budgets
        type: object
      columns:
        additionalProperties:
          anyOf:
          - items:
              minLength: 1
              type: string
            type: array
          - minLength: 1
            type: string
        description: 'Maps each field that we need to the dataset''s name for it:

          `{premises: context, options: choices.text}`. A list of names joins those fields:

          `{premises: [facts, rules]}`. A `*` makes one item from each entry of a list, and several

          starred lists are read side by side: `{question: statements.*, answer: labels.*}`.'
        title: Columns
        type: object
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'Overrides the study''s `conditions` for this task. A model that has its own `conditions`
          runs

          only those that are in both lists.'
        title: Conditions
      demonstration_share:
        default: 0.25
        description: The fraction of rows that are held out as demonstrations, if `demonstrations` is
          not set.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Demonstration Share
        type: number
      demonstrations:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Your file of demonstrations. Without one, some rows of `test` are held out as

          demonstrations.'
        title: Demonstrations
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `draws` for this task.
        title: Draws
      encoding:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The files' encoding, such as `cp1251`. UTF-8, UTF-16 and Windows-1252 are detected.
        title: Encoding
      first_index:
        anyOf:
        - maximum: 1
          minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'If the answers are given as positions in the list of options, the number of the
          first

          position: 0 or 1.'
        title: First Index
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Replaces [the instruction](../docs/extending.md#change-the-wording) that comes before
          the

          first question. `{cue}` in it stands for the `answer_cue`.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. By default a dataset''s items are divided
          as evenly as

          possible among the draws, so that each is asked once, and a generated task has 8 in each

          draw.'
        title: Items
      kind:
        description: 'The type of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md#add-a-kind).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Demonstrations with more words than this are dropped in the same way.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Test items with more words than this are dropped, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: The token budget, which is the most tokens that a reply may have.
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'The task''s name in paths and tables. It may have letters, digits, dots, dashes
          and

          underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      options:
        anyOf:
        - items:
            minLength: 1
            type: string
          type: array
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The answer options, if they are the same for every item, such as `[True, False,
          Unknown]`.

          Put `"Yes"` and `"No"` in quotes, or YAML reads them as True and False.'
        title: Options
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` includes this task''s prompts and replies. By default it does
          so only if

          we know that the data''s licence allows it and no condition is a plugin''s, so that the report
          is

          safe to share.'
        title: Quote In Report
      rewrite:
        additionalProperties:
          additionalProperties:
            type: string
          propertyNames:
            minLength: 1
          type: object
        description: 'Changes a field''s values. Each entry is a regular expression, which must match
          the whole

          value, and its replacement. `{answer: {Uncertain: Unknown}}` renames a label, and

          `{answer: {''.*#### (.*)'': ''\1''}}` keeps only what follows "####".'
        title: Rewrite
        type: object
      sheet:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The sheet to read, if several sheets of a workbook have your columns.
        title: Sheet
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the study''s `shots` for this task. A model that has its own `shots` runs
          only the

          numbers that are in both lists.'
        title: Shots
      skip_bad_rows:
        default: false
        description: 'If true, rows that cannot be read are dropped and counted on the data card. A fault
          of the

          whole file still stops the run.'
        title: Skip Bad Rows
        type: boolean
      source:
        const: file
        title: Source
        type: string
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for this task''s prompts. A base model gets it as the prompt''s
          first

          paragraph.'
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Replaces the layout of a question. It can use `{given}` (the premises or passage),

          `{question}`, `{options}` and `{vocabulary}` (a translation''s predicates and constants).'
        title: Template
      test:
        description: '[Your file](../docs/data.md#your-own-data) of test items.'
        minLength: 1
        title: Test
        type: string
    required:
    - name
    - kind
    - source
    - test
    title: FileTask
    type: object
  GeneratedTask:
    additionalProperties: false
    properties:
      answer_cue:
        anyOf:
        - pattern: ^\S([^\n]{0,58}\S)?$
          type: string
        - type: 'null'
        default: null
        description: The words that begin the line on which a reply states its answer; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: 'Whether each demonstration ends with a line that states its answer. For entailment,
          false

          gives the paper''s format: the chain just ends, and its last inference is scored as the

          answer.'
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Different token budgets for single conditions, such as `{none: 512}`.'
        title: Budgets
        type: object
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'Overrides the study''s `conditions` for this task. A model that has its own `conditions`
          runs

          only those that are in both lists.'
        title: Conditions
      difficulty:
        anyOf:
        - items:
            maximum: 5
            minimum: 0
            type: integer
          type: array
        - maximum: 5
          minimum: 0
          type: integer
        default:
        - 1
        description: 'The [difficulty](../docs/data.md#generated-tasks), from 1 to 5. Entailment and reading
          also

          have level 0, which can be solved by copying. A list, such as `[0, 1]`, mixes levels: the items

          of each draw take them in turn, and a demonstration may be of any of them.'
        title: Difficulty
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `draws` for this task.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Replaces [the instruction](../docs/extending.md#change-the-wording) that comes before
          the

          first question. `{cue}` in it stands for the `answer_cue`.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. By default a dataset''s items are divided
          as evenly as

          possible among the draws, so that each is asked once, and a generated task has 8 in each

          draw.'
        title: Items
      kind:
        description: 'The type of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md#add-a-kind).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Demonstrations with more words than this are dropped in the same way.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Test items with more words than this are dropped, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: The token budget, which is the most tokens that a reply may have.
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'The task''s name in paths and tables. It may have letters, digits, dots, dashes
          and

          underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` includes this task''s prompts and replies. By default it does
          so only if

          we know that the data''s licence allows it and no condition is a plugin''s, so that the report
          is

          safe to share.'
        title: Quote In Report
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the study''s `shots` for this task. A model that has its own `shots` runs
          only the

          numbers that are in both lists.'
        title: Shots
      source:
        const: builtin
        title: Source
        type: string
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for this task''s prompts. A base model gets it as the prompt''s
          first

          paragraph.'
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Replaces the layout of a question. It can use `{given}` (the premises or passage),

          `{question}`, `{options}` and `{vocabulary}` (a translation''s predicates and constants).'
        title: Template
    required:
    - name
    - kind
    - source
    title: GeneratedTask
    type: object
  HubTask:
    additionalProperties: false
    properties:
      answer_cue:
        anyOf:
        - pattern: ^\S([^\n]{0,58}\S)?$
          type: string
        - type: 'null'
        default: null
        description: The words that begin the line on which a reply states its answer; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: 'Whether each demonstration ends with a line that states its answer. For entailment,
          false

          gives the paper''s format: the chain just ends, and its last inference is scored as the

          answer.'
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Different token budgets for single conditions, such as `{none: 512}`.'
        title: Budgets
        type: object
      columns:
        additionalProperties:
          anyOf:
          - items:
              minLength: 1
              type: string
            type: array
          - minLength: 1
            type: string
        description: 'Maps each field that we need to the dataset''s name for it:

          `{premises: context, options: choices.text}`. A list of names joins those fields:

          `{premises: [facts, rules]}`. A `*` makes one item from each entry of a list, and several

          starred lists are read side by side: `{question: statements.*, answer: labels.*}`.'
        title: Columns
        type: object
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'Overrides the study''s `conditions` for this task. A model that has its own `conditions`
          runs

          only those that are in both lists.'
        title: Conditions
      config:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The name of the dataset's configuration, if it has several.
        title: Config
      dataset:
        description: The dataset's name on the Hugging Face hub, or a local folder.
        minLength: 1
        title: Dataset
        type: string
      demonstration_share:
        default: 0.25
        description: The fraction of rows that are held out as demonstrations, if `demonstrations` is
          not set.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Demonstration Share
        type: number
      demonstrations:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The split that holds the demonstrations. Without one, some rows of `test` are held
          out as

          demonstrations.'
        title: Demonstrations
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `draws` for this task.
        title: Draws
      first_index:
        anyOf:
        - maximum: 1
          minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'If the answers are given as positions in the list of options, the number of the
          first

          position: 0 or 1.'
        title: First Index
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Replaces [the instruction](../docs/extending.md#change-the-wording) that comes before
          the

          first question. `{cue}` in it stands for the `answer_cue`.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. By default a dataset''s items are divided
          as evenly as

          possible among the draws, so that each is asked once, and a generated task has 8 in each

          draw.'
        title: Items
      kind:
        description: 'The type of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md#add-a-kind).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Demonstrations with more words than this are dropped in the same way.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Test items with more words than this are dropped, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: The token budget, which is the most tokens that a reply may have.
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'The task''s name in paths and tables. It may have letters, digits, dots, dashes
          and

          underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      options:
        anyOf:
        - items:
            minLength: 1
            type: string
          type: array
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The answer options, if they are the same for every item, such as `[True, False,
          Unknown]`.

          Put `"Yes"` and `"No"` in quotes, or YAML reads them as True and False.'
        title: Options
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` includes this task''s prompts and replies. By default it does
          so only if

          we know that the data''s licence allows it and no condition is a plugin''s, so that the report
          is

          safe to share.'
        title: Quote In Report
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The dataset's commit on the hub; by default the latest.
        title: Revision
      rewrite:
        additionalProperties:
          additionalProperties:
            type: string
          propertyNames:
            minLength: 1
          type: object
        description: 'Changes a field''s values. Each entry is a regular expression, which must match
          the whole

          value, and its replacement. `{answer: {Uncertain: Unknown}}` renames a label, and

          `{answer: {''.*#### (.*)'': ''\1''}}` keeps only what follows "####".'
        title: Rewrite
        type: object
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the study''s `shots` for this task. A model that has its own `shots` runs
          only the

          numbers that are in both lists.'
        title: Shots
      skip_bad_rows:
        default: false
        description: 'If true, rows that cannot be read are dropped and counted on the data card. A fault
          of the

          whole file still stops the run.'
        title: Skip Bad Rows
        type: boolean
      source:
        const: hub
        title: Source
        type: string
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for this task''s prompts. A base model gets it as the prompt''s
          first

          paragraph.'
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Replaces the layout of a question. It can use `{given}` (the premises or passage),

          `{question}`, `{options}` and `{vocabulary}` (a translation''s predicates and constants).'
        title: Template
      test:
        default: test
        description: The split that holds the test items, such as `validation` or `train[:500]`.
        minLength: 1
        title: Test
        type: string
    required:
    - name
    - kind
    - source
    - dataset
    title: HubTask
    type: object
  LocalModel:
    additionalProperties: false
    description: The settings of a model that transformers or vLLM runs on this machine.
    properties:
      backend:
        enum:
        - transformers
        - vllm
        title: Backend
        type: string
      base_model:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'For a LoRA adapter, the hub name or folder of the model that it adapts. The default
          is the

          weights in the adapter''s folder, or else the model that the adapter''s files name.'
        title: Base Model
      batch_size:
        default: 64
        description: The most prompts that are processed at once. The batch shrinks if memory is short.
        minimum: 1
        title: Batch Size
        type: integer
      billions:
        exclusiveMinimum: 0
        title: Billions
        type: number
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'This model''s token budgets for single conditions, such as `{none: 512}`. A condition
          that is

          not listed here gets the larger of the model''s `max_new_tokens` and the entry in the task''s

          `budgets`.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'Set it to false for a base model, which is prompted with plain text in place of
          chat turns. A

          local model with no chat template gets false by default, unless its entry states all of

          `family`, `billions` and `backend`: its files are then not consulted.'
        title: Chat
        type: boolean
      chat_template:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The text of a Jinja chat template, to use in place of the tokenizer's.
        title: Chat Template
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in a

          field of this name in each request.'
        title: Chat Template Kwargs
        type: object
      committed:
        default: true
        description: 'Whether to record [the committed answer](../docs/method.md#the-committed-answer),
          which is

          the model''s forced choice among the options after its own reasoning.'
        title: Committed
        type: boolean
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: Overrides the study's `conditions` for this model.
        title: Conditions
      context:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The context length in tokens. Set it if the model's own files omit it or are wrong.
        title: Context
      dtype:
        anyOf:
        - enum:
          - float32
          - bfloat16
          - float16
          - int8
          type: string
        - type: 'null'
        default: null
        description: 'The precision: float32 (the default on a CPU), bfloat16 (the default on a GPU),
          float16 or

          int8. int8 works only with transformers on a CPU.

          [Check a lower precision](../docs/performance.md#lower-precision) before you trust it.'
        title: Dtype
      family:
        description: 'The group in which figures draw it, such as SmolLM2. The default is the last part
          of `model`,

          without the size.'
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'Its release within the family, such as Llama 3. If a family mixes releases, the
          figure''s

          caption says so.'
        title: Generation
      gpu_model:
        anyOf:
        - pattern: ^[A-Za-z0-9_.]+$
          type: string
        - type: 'null'
        default: null
        description: The type of GPU to ask Slurm for, by the cluster's name for it, such as a100.
        title: Gpu Model
      gpus:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'The number of GPUs. By default the model uses those that torch sees, and 0 forces
          the CPU. If

          you give 1 or more, the job asks Slurm for that many, uses the CUDA environment under

          `--use-conda`, and fails if they are not there. The vllm backend requires this key.'
        title: Gpus
      likelihoods:
        default: true
        description: 'Whether to record [two log-probability measures](../docs/method.md#measures): that
          of the

          item''s reference reply, and the right option''s margin over the best wrong one.'
        title: Likelihoods
        type: boolean
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the task''s token budget for this model. Raise it for a model that thinks
          before it

          answers.'
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for, in MB. The default is 4,000 plus 6,000 for each billion

          parameters, or 2,000 for a served model.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the id under which a server offers the
          model.
        minLength: 1
        title: Model
        type: string
      modes:
        anyOf:
        - items:
            enum:
            - at_once
            - reasoning
            type: string
          type: array
        - enum:
          - at_once
          - reasoning
          type: string
        - type: 'null'
        default: null
        description: Overrides the profile's `modes` for this model.
        title: Modes
      name:
        description: 'The model''s name in paths and tables. The default is the last part of `model`,
          in lower

          case.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      partition:
        anyOf:
        - pattern: ^\w[\w.,-]*$
          type: string
        - type: 'null'
        default: null
        description: 'Its Slurm partition. The default is the study''s `gpu_partition` if the model asks
          for `gpus`,

          and otherwise the partition that the other jobs use.'
        title: Partition
      replicate:
        default: 0
        description: 'For a model that samples, each number gives a different set of samples. To get a
          second set,

          list the model again with another `name` and `replicate: 1`.'
        minimum: 0
        title: Replicate
        type: integer
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The model''s commit on the hub; by default the latest. For a served model it is
          a label of

          your choice. Change that label when the server''s weights change, or cached replies from the
          old

          weights are reused.'
        title: Revision
      runtime:
        default: 240
        description: The time limit to ask Slurm for, in minutes.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: The number of jobs over which to split this model's prompts.
        maximum: 1000
        minimum: 1
        title: Shards
        type: integer
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `shots` for this model.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'The name of a model for which this one is a substitute, such as one of the paper''s
          that is

          not public. It is printed with the results.'
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'The training step of a checkpoint. Give all checkpoints of one training run the
          same

          `family`.'
        title: Step
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of this model''s prompts. It goes before the task''s own
          system

          message, if there is one. A base model gets it as the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'The names of the tasks that this model runs; by default all. The profile''s name
          here is

          `profile`.'
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'The [sampling](../docs/method.md#sampling) temperature. By default, and at 0, decoding
          is

          greedy.'
        title: Temperature
      think_tag:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A tag such as `<think>`, with which we start each reply so that a reasoning model
          has to

          think. Without it the model may skip thinking, because the demonstrations have no think

          block.'
        title: Think Tag
      top_k:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The number of most likely tokens to sample from. It needs a `temperature` above 0.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: The threshold for nucleus sampling. It needs a `temperature` above 0.
        title: Top P
    required:
    - model
    title: LocalModel
    type: object
  LogicotTask:
    additionalProperties: false
    properties:
      answer_cue:
        anyOf:
        - pattern: ^\S([^\n]{0,58}\S)?$
          type: string
        - type: 'null'
        default: null
        description: The words that begin the line on which a reply states its answer; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: 'Whether each demonstration ends with a line that states its answer. For entailment,
          false

          gives the paper''s format: the chain just ends, and its last inference is scored as the

          answer.'
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Different token budgets for single conditions, such as `{none: 512}`.'
        title: Budgets
        type: object
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'Overrides the study''s `conditions` for this task. A model that has its own `conditions`
          runs

          only those that are in both lists.'
        title: Conditions
      dataset:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Another copy of LogiCoT to read: a name on the Hugging Face hub, or a local folder.'
        title: Dataset
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `draws` for this task.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Replaces [the instruction](../docs/extending.md#change-the-wording) that comes before
          the

          first question. `{cue}` in it stands for the `answer_cue`.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. By default a dataset''s items are divided
          as evenly as

          possible among the draws, so that each is asked once, and a generated task has 8 in each

          draw.'
        title: Items
      kind:
        description: 'The type of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md#add-a-kind).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Demonstrations with more words than this are dropped in the same way.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Test items with more words than this are dropped, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: The token budget, which is the most tokens that a reply may have.
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'The task''s name in paths and tables. It may have letters, digits, dots, dashes
          and

          underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` includes this task''s prompts and replies. By default it does
          so only if

          we know that the data''s licence allows it and no condition is a plugin''s, so that the report
          is

          safe to share.'
        title: Quote In Report
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The dataset's commit on the hub.
        title: Revision
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the study''s `shots` for this task. A model that has its own `shots` runs
          only the

          numbers that are in both lists.'
        title: Shots
      source:
        const: logicot
        title: Source
        type: string
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for this task''s prompts. A base model gets it as the prompt''s
          first

          paragraph.'
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Replaces the layout of a question. It can use `{given}` (the premises or passage),

          `{question}`, `{options}` and `{vocabulary}` (a translation''s predicates and constants).'
        title: Template
    required:
    - name
    - kind
    - source
    title: LogicotTask
    type: object
  Model:
    additionalProperties: false
    description: The settings that every model has, whichever backend runs it.
    properties:
      backend:
        description: 'What runs the model: transformers or vllm on your machine, openai for any OpenAI-compatible

          server, or batch for files of requests. The default is openai if the model has a `base_url`,

          vllm if it asks for `gpus`, and otherwise transformers.'
        title: Backend
        type: string
      billions:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'Its size, in billions of parameters. For a local model the default is counted from
          the

          weights. A served model with no size counts as neither small nor large in the paper''s claims.'
        title: Billions
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'This model''s token budgets for single conditions, such as `{none: 512}`. A condition
          that is

          not listed here gets the larger of the model''s `max_new_tokens` and the entry in the task''s

          `budgets`.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'Set it to false for a base model, which is prompted with plain text in place of
          chat turns. A

          local model with no chat template gets false by default, unless its entry states all of

          `family`, `billions` and `backend`: its files are then not consulted.'
        title: Chat
        type: boolean
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in a

          field of this name in each request.'
        title: Chat Template Kwargs
        type: object
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: Overrides the study's `conditions` for this model.
        title: Conditions
      family:
        description: 'The group in which figures draw it, such as SmolLM2. The default is the last part
          of `model`,

          without the size.'
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'Its release within the family, such as Llama 3. If a family mixes releases, the
          figure''s

          caption says so.'
        title: Generation
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the task''s token budget for this model. Raise it for a model that thinks
          before it

          answers.'
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for, in MB. The default is 4,000 plus 6,000 for each billion

          parameters, or 2,000 for a served model.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the id under which a server offers the
          model.
        minLength: 1
        title: Model
        type: string
      modes:
        anyOf:
        - items:
            enum:
            - at_once
            - reasoning
            type: string
          type: array
        - enum:
          - at_once
          - reasoning
          type: string
        - type: 'null'
        default: null
        description: Overrides the profile's `modes` for this model.
        title: Modes
      name:
        description: 'The model''s name in paths and tables. The default is the last part of `model`,
          in lower

          case.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      partition:
        anyOf:
        - pattern: ^\w[\w.,-]*$
          type: string
        - type: 'null'
        default: null
        description: 'Its Slurm partition. The default is the study''s `gpu_partition` if the model asks
          for `gpus`,

          and otherwise the partition that the other jobs use.'
        title: Partition
      replicate:
        default: 0
        description: 'For a model that samples, each number gives a different set of samples. To get a
          second set,

          list the model again with another `name` and `replicate: 1`.'
        minimum: 0
        title: Replicate
        type: integer
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The model''s commit on the hub; by default the latest. For a served model it is
          a label of

          your choice. Change that label when the server''s weights change, or cached replies from the
          old

          weights are reused.'
        title: Revision
      runtime:
        default: 240
        description: The time limit to ask Slurm for, in minutes.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: The number of jobs over which to split this model's prompts.
        maximum: 1000
        minimum: 1
        title: Shards
        type: integer
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `shots` for this model.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'The name of a model for which this one is a substitute, such as one of the paper''s
          that is

          not public. It is printed with the results.'
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'The training step of a checkpoint. Give all checkpoints of one training run the
          same

          `family`.'
        title: Step
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of this model''s prompts. It goes before the task''s own
          system

          message, if there is one. A base model gets it as the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'The names of the tasks that this model runs; by default all. The profile''s name
          here is

          `profile`.'
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'The [sampling](../docs/method.md#sampling) temperature. By default, and at 0, decoding
          is

          greedy.'
        title: Temperature
      top_k:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The number of most likely tokens to sample from. It needs a `temperature` above 0.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: The threshold for nucleus sampling. It needs a `temperature` above 0.
        title: Top P
    required:
    - model
    title: Model
    type: object
  OutOfDomain:
    additionalProperties: false
    description: The settings that choose the source of out-of-domain text.
    properties:
      source:
        description: 'One of builtin (model-written filler), xquad, wikipedia or file.

          [The data page](../docs/data.md#out-of-domain-text) describes each.'
        title: Source
        type: string
    required:
    - source
    title: OutOfDomain
    type: object
  OwnText:
    additionalProperties: false
    description: The settings for out-of-domain text that is read from the user's own file.
    properties:
      columns:
        anyOf:
        - additionalProperties:
            anyOf:
            - items:
                minLength: 1
                type: string
              type: array
            - minLength: 1
              type: string
          propertyNames:
            const: text
          type: object
        - type: 'null'
        default: null
        description: 'The field that holds the text, if it is not called `text`. It is written like a
          task''s

          `columns`: `{text: data.*.paragraphs.*.context}`.'
        title: Columns
      encoding:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The file's encoding, such as `cp1251`. UTF-8, UTF-16 and Windows-1252 are detected.
        title: Encoding
      path:
        description: 'Your file: plain text, or a table or JSON with a `text` field.'
        minLength: 1
        title: Path
        type: string
      sheet:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The sheet to read, if several sheets of a workbook have the column.
        title: Sheet
      source:
        const: file
        title: Source
        type: string
    required:
    - source
    - path
    title: OwnText
    type: object
  Price:
    additionalProperties: false
    description: A service's prices for a million input tokens and a million output tokens.
    properties:
      input:
        minimum: 0
        title: Input
        type: number
      output:
        minimum: 0
        title: Output
        type: number
    required:
    - input
    - output
    title: Price
    type: object
  Profile:
    additionalProperties: false
    properties:
      cues:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'The cues to test: belief, examples, chain, definitions, or

          [one of your own](../docs/extending.md#add-a-cue). A cue is a hint that suggests an answer

          without proving it. By default all run, including those that plugins add.'
        title: Cues
      depth:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        default:
        - 1
        - 2
        - 4
        description: 'The depths to test, each up to 64. A puzzle''s depth is the number of rules that
          lead from its

          fact to its answer. Adding a depth leaves the other puzzles unchanged.'
        title: Depth
      max_new_tokens:
        default: 1536
        description: The token budget of a reply at depth 1.
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      modes:
        anyOf:
        - items:
            enum:
            - at_once
            - reasoning
            type: string
          type: array
        - enum:
          - at_once
          - reasoning
          type: string
        - type: 'null'
        default: null
        description: 'How the model answers: at_once (with no reasoning), reasoning (it reasons first),
          or a list

          of both. By default a local model runs at_once, and a served model runs both.'
        title: Modes
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` includes the puzzles of a plugin''s cue, and the replies to
          them. By

          default it does not, since their text may be private. It always includes our own puzzles.'
        title: Quote In Report
      scenes:
        default: 32
        description: 'The sample size. A scene is one random choice of names and words, and gives 20 puzzles
          at

          each depth. Verdicts need a multiple of 8. If you raise it, the earlier scenes stay the same
          and

          their replies are reused.'
        maximum: 480
        minimum: 2
        title: Scenes
        type: integer
      seed:
        default: 0
        description: The random seed of the scenes. Another seed gives other puzzles, such as for a pilot
          run.
        minimum: 0
        title: Seed
        type: integer
      tokens_per_step:
        default: 64
        description: 'The tokens that are added to the budget for each step of depth after the first.
          They are also

          added to a model''s own `max_new_tokens`.'
        maximum: 4096
        minimum: 0
        title: Tokens Per Step
        type: integer
    title: Profile
    type: object
  ServedModel:
    additionalProperties: false
    description: The settings of a model behind a server that speaks OpenAI's protocol.
    properties:
      api_key_env:
        anyOf:
        - pattern: ^([A-Za-z_]\w*|\$\{\w+\})$
          type: string
        - type: 'null'
        default: null
        description: The name of the environment variable that holds the API key.
        title: Api Key Env
      backend:
        const: openai
        title: Backend
        type: string
      base_url:
        description: The server's address, such as `http://127.0.0.1:8000/v1`.
        pattern: ^https?://[^\s@?#/]+(/[^\s?#]*)?(\?api-version=[\w.-]+)?$
        title: Base Url
        type: string
      billions:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'Its size, in billions of parameters. For a local model the default is counted from
          the

          weights. A served model with no size counts as neither small nor large in the paper''s claims.'
        title: Billions
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'This model''s token budgets for single conditions, such as `{none: 512}`. A condition
          that is

          not listed here gets the larger of the model''s `max_new_tokens` and the entry in the task''s

          `budgets`.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'Set it to false for a base model, which is prompted with plain text in place of
          chat turns. A

          local model with no chat template gets false by default, unless its entry states all of

          `family`, `billions` and `backend`: its files are then not consulted.'
        title: Chat
        type: boolean
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in a

          field of this name in each request.'
        title: Chat Template Kwargs
        type: object
      check_usage:
        default: true
        description: 'Set it to false for a server whose token counts are known to be wrong. We then cannot
          detect

          that the server has truncated a prompt.'
        title: Check Usage
        type: boolean
      concurrency:
        default: 4
        description: The number of requests that each shard sends at once.
        maximum: 1024
        minimum: 1
        title: Concurrency
        type: integer
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: Overrides the study's `conditions` for this model.
        title: Conditions
      extra_body:
        additionalProperties: true
        description: 'Extra fields to send in each request. For example, `{repetition_penalty: 1}` turns
          off a

          server''s repetition penalty. Write a secret as `${VARIABLE}`, and it is read from the

          environment.'
        title: Extra Body
        type: object
      family:
        description: 'The group in which figures draw it, such as SmolLM2. The default is the last part
          of `model`,

          without the size.'
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      follow_up:
        default: false
        description: 'If true, a reply that gives no answer is followed by a second request, which asks
          the model

          to choose an option. That choice is its

          [committed answer](../docs/method.md#the-committed-answer).'
        title: Follow Up
        type: boolean
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'Its release within the family, such as Llama 3. If a family mixes releases, the
          figure''s

          caption says so.'
        title: Generation
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the task''s token budget for this model. Raise it for a model that thinks
          before it

          answers.'
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for, in MB. The default is 4,000 plus 6,000 for each billion

          parameters, or 2,000 for a served model.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the id under which a server offers the
          model.
        minLength: 1
        title: Model
        type: string
      modes:
        anyOf:
        - items:
            enum:
            - at_once
            - reasoning
            type: string
          type: array
        - enum:
          - at_once
          - reasoning
          type: string
        - type: 'null'
        default: null
        description: Overrides the profile's `modes` for this model.
        title: Modes
      moved_from:
        anyOf:
        - pattern: ^https?://[^\s@?#/]+(/[^\s?#]*)?(\?api-version=[\w.-]+)?$
          type: string
        - type: 'null'
        default: null
        description: 'The `base_url` under which this model''s replies were first cached. Set it after
          you move the

          same model to a new address, so that those replies are reused.'
        title: Moved From
      name:
        description: 'The model''s name in paths and tables. The default is the last part of `model`,
          in lower

          case.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      omit:
        default: []
        description: 'Parameters to leave out of each request, because the server refuses them: any of
          temperature,

          top_p, frequency_penalty and presence_penalty.'
        items:
          enum:
          - temperature
          - top_p
          - frequency_penalty
          - presence_penalty
          type: string
        title: Omit
        type: array
      partition:
        anyOf:
        - pattern: ^\w[\w.,-]*$
          type: string
        - type: 'null'
        default: null
        description: 'Its Slurm partition. The default is the study''s `gpu_partition` if the model asks
          for `gpus`,

          and otherwise the partition that the other jobs use.'
        title: Partition
      price:
        anyOf:
        - $ref: '#/$defs/Price'
        - type: 'null'
        default: null
        description: 'The prices of a million tokens, such as `{input: 2, output: 8}`. The target `preflight`
          uses

          them to estimate the study''s cost.'
      replicate:
        default: 0
        description: 'For a model that samples, each number gives a different set of samples. To get a
          second set,

          list the model again with another `name` and `replicate: 1`.'
        minimum: 0
        title: Replicate
        type: integer
      reported_as:
        anyOf:
        - items:
            minLength: 1
            type: string
          type: array
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The model id that the server reports in its replies. Set it if that id differs from
          `model`

          by more than a date, an owner or a file format, since

          [the run would stop](../docs/services.md#what-we-check).'
        title: Reported As
      requests_per_minute:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: A rate limit, which applies to each shard separately.
        title: Requests Per Minute
      retries:
        default: 24
        description: 'How often to retry after a timeout, a malformed reply, or HTTP status 408, 409,
          429 or 5xx.

          The pauses between tries grow to 8 seconds, so 24 retries last over two minutes.'
        minimum: 0
        title: Retries
        type: integer
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'The model''s commit on the hub; by default the latest. For a served model it is
          a label of

          your choice. Change that label when the server''s weights change, or cached replies from the
          old

          weights are reused.'
        title: Revision
      runtime:
        default: 240
        description: The time limit to ask Slurm for, in minutes.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: The number of jobs over which to split this model's prompts.
        maximum: 1000
        minimum: 1
        title: Shards
        type: integer
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `shots` for this model.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: 'The name of a model for which this one is a substitute, such as one of the paper''s
          that is

          not public. It is printed with the results.'
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'The training step of a checkpoint. Give all checkpoints of one training run the
          same

          `family`.'
        title: Step
      stream:
        default: false
        description: Set it to true for a server that answers only in streaming mode.
        title: Stream
        type: boolean
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of this model''s prompts. It goes before the task''s own
          system

          message, if there is one. A base model gets it as the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'The names of the tasks that this model runs; by default all. The profile''s name
          here is

          `profile`.'
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'The [sampling](../docs/method.md#sampling) temperature. By default, and at 0, decoding
          is

          greedy.'
        title: Temperature
      timeout:
        default: 300
        description: The time limit of one whole request, in seconds.
        exclusiveMinimum: 0
        title: Timeout
        type: number
      token_parameter:
        default: max_tokens
        description: 'The name of the request field that sets the token budget: max_tokens or

          max_completion_tokens.'
        enum:
        - max_tokens
        - max_completion_tokens
        title: Token Parameter
        type: string
      top_k:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The number of most likely tokens to sample from. It needs a `temperature` above 0.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: The threshold for nucleus sampling. It needs a `temperature` above 0.
        title: Top P
    required:
    - model
    - base_url
    title: ServedModel
    type: object
  Task:
    additionalProperties: false
    properties:
      answer_cue:
        anyOf:
        - pattern: ^\S([^\n]{0,58}\S)?$
          type: string
        - type: 'null'
        default: null
        description: The words that begin the line on which a reply states its answer; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: 'Whether each demonstration ends with a line that states its answer. For entailment,
          false

          gives the paper''s format: the chain just ends, and its last inference is scored as the

          answer.'
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Different token budgets for single conditions, such as `{none: 512}`.'
        title: Budgets
        type: object
      conditions:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: 'Overrides the study''s `conditions` for this task. A model that has its own `conditions`
          runs

          only those that are in both lists.'
        title: Conditions
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Overrides the study's `draws` for this task.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Replaces [the instruction](../docs/extending.md#change-the-wording) that comes before
          the

          first question. `{cue}` in it stands for the `answer_cue`.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. By default a dataset''s items are divided
          as evenly as

          possible among the draws, so that each is asked once, and a generated task has 8 in each

          draw.'
        title: Items
      kind:
        description: 'The type of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md#add-a-kind).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Demonstrations with more words than this are dropped in the same way.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Test items with more words than this are dropped, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: The token budget, which is the most tokens that a reply may have.
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'The task''s name in paths and tables. It may have letters, digits, dots, dashes
          and

          underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` includes this task''s prompts and replies. By default it does
          so only if

          we know that the data''s licence allows it and no condition is a plugin''s, so that the report
          is

          safe to share.'
        title: Quote In Report
      shots:
        anyOf:
        - items:
            maximum: 64
            minimum: 1
            type: integer
          type: array
        - maximum: 64
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Overrides the study''s `shots` for this task. A model that has its own `shots` runs
          only the

          numbers that are in both lists.'
        title: Shots
      source:
        description: 'Where its examples come from: builtin (generated), entailment_bank, folio, lsat_lr,
          logicot,

          file, hub, or [a source of your own](../docs/extending.md#add-a-source).'
        title: Source
        type: string
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for this task''s prompts. A base model gets it as the prompt''s
          first

          paragraph.'
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: 'Replaces the layout of a question. It can use `{given}` (the premises or passage),

          `{question}`, `{options}` and `{vocabulary}` (a translation''s predicates and constants).'
        title: Template
    required:
    - name
    - kind
    - source
    title: Task
    type: object
  WikipediaText:
    additionalProperties: false
    description: The settings for out-of-domain text that is sampled from Wikipedia.
    properties:
      dataset:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A dataset to use in place of wikimedia/wikipedia: a name on the Hugging Face hub,
          or a local

          folder.'
        title: Dataset
      paragraphs:
        default: 1000
        description: How many paragraphs to sample.
        maximum: 20000
        minimum: 20
        title: Paragraphs
        type: integer
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The dataset's commit on the hub. The default dataset is already pinned to one.
        title: Revision
      seed:
        default: 0
        description: The random seed of that sample.
        title: Seed
        type: integer
      source:
        const: wikipedia
        title: Source
        type: string
    required:
    - source
    title: WikipediaText
    type: object
additionalProperties: false
properties:
  cache:
    default: results/cache
    description: The folder of cached replies. Studies that use the same folder reuse each other's replies.
    minLength: 1
    title: Cache
    type: string
  claims:
    $ref: '#/$defs/ClaimSettings'
    description: How [the paper's claims](#claims) are judged.
  comparisons:
    description: '[Hypotheses of your own](#a-comparison) about the effects of conditions.'
    items:
      $ref: '#/$defs/Comparison'
    title: Comparisons
    type: array
  conditions:
    anyOf:
    - items:
        type: string
      type: array
    - type: string
    - type: 'null'
    default: null
    description: '[The conditions](../docs/method.md#conditions) to run. The default is the paper''s conditions,

      and the controls that are needed to judge its claims. Each runs only on the tasks that it

      applies to.'
    title: Conditions
  definitions:
    anyOf:
    - minLength: 1
      type: string
    - type: 'null'
    default: null
    description: 'A file to use in place of [our definitions of AND and OR](../resources/definitions.yaml),

      with the same keys. `original_closing` and `swapped_closing` are the sentences that end the

      definitions, and you may leave out both.'
    title: Definitions
  draws:
    default: 40
    description: 'The number of draws. Each draw is a random sample of demonstrations, with test items
      of its

      own. Verdicts need [enough draws](../docs/statistics.md). If `items` is set, raising `draws`

      leaves the earlier draws unchanged, and their replies are reused.'
    maximum: 10000
    minimum: 1
    title: Draws
    type: integer
  figures:
    $ref: '#/$defs/FigureSettings'
    description: What [the figures](#figures) show, and their size and font.
  gpu_partition:
    anyOf:
    - pattern: ^\w[\w.,-]*$
      type: string
    - type: 'null'
    default: null
    description: The Slurm partition for every model that asks for `gpus`. No other job uses it.
    title: Gpu Partition
  items:
    anyOf:
    - maximum: 100000
      minimum: 1
      type: integer
    - type: 'null'
    default: null
    description: 'Overrides the `items` of every task. It is useful for a trial: `--config items=16`.'
    title: Items
  mirror:
    anyOf:
    - minLength: 1
      type: string
    - type: 'null'
    default: null
    description: 'A local folder from which to copy [the datasets](../docs/data.md#downloads-and-mirrors),
      on a

      machine that cannot download them.'
    title: Mirror
  models:
    description: '[The models](#a-model). Each entry is a hub name, a folder, or a mapping of keys. The
      default

      is the quick study''s models.'
    items:
      anyOf:
      - $ref: '#/$defs/Model'
      - $ref: '#/$defs/LocalModel'
      - $ref: '#/$defs/ServedModel'
      - $ref: '#/$defs/BatchModel'
      - type: string
    minItems: 1
    title: Models
    type: array
  names:
    additionalProperties:
      minLength: 1
      type: string
    description: 'Display names for tasks, conditions, models or families, which tables, figures and the
      report

      use. An example is `{smol: SmolLM2 360M}`.'
    title: Names
    type: object
  only_draws:
    anyOf:
    - maxItems: 2
      minItems: 2
      prefixItems:
      - minimum: 0
        type: integer
      - minimum: 0
        type: integer
      type: array
    - type: 'null'
    default: null
    description: 'Run and show only this range of draws. Draws are numbered from 0, so `[0, 9]` is the
      first

      ten.'
    title: Only Draws
  only_kept:
    default: false
    description: If true, models that have no kept scores are left out, so no model is run.
    title: Only Kept
    type: boolean
  only_models:
    anyOf:
    - items:
        type: string
      type: array
    - type: string
    - type: 'null'
    default: null
    description: 'Run and show only these models: `--config only_models=smollm2-135m`.'
    title: Only Models
  only_tasks:
    anyOf:
    - items:
        type: string
      type: array
    - type: string
    - type: 'null'
    default: null
    description: Run and show only these tasks.
    title: Only Tasks
  out_of_domain:
    anyOf:
    - $ref: '#/$defs/OutOfDomain'
    - $ref: '#/$defs/WikipediaText'
    - $ref: '#/$defs/OwnText'
    description: 'The source of [the unrelated text](#out-of-domain-text) that some conditions use; by
      default

      `{source: builtin}`.'
    title: Out Of Domain
  plugins:
    anyOf:
    - items:
        minLength: 1
        type: string
      type: array
    - minLength: 1
      type: string
    - type: 'null'
    default: null
    description: '[Python files of your own](../docs/extending.md), which add conditions, cues, kinds
      or

      sources.'
    title: Plugins
  profile:
    anyOf:
    - $ref: '#/$defs/Profile'
    - type: 'null'
    default: null
    description: 'Runs [the profile](../docs/profile.md), which asks whether each model reasons or mimics.
      Give

      `true` for the defaults, or [its keys](#the-profile).'
  scores:
    anyOf:
    - items:
        minLength: 1
        type: string
      type: array
    - minLength: 1
      type: string
    - type: 'null'
    default: null
    description: 'Folders of [kept scores](../docs/outputs.md#keeping-scores), which are the saved results
      of

      earlier runs, or `reference` for those of our reference study. A model that has kept scores is

      not run again. Any other model is run on the same items.'
    title: Scores
  shots:
    anyOf:
    - items:
        maximum: 64
        minimum: 1
        type: integer
      type: array
    - maximum: 64
      minimum: 1
      type: integer
    default:
    - 4
    - 8
    description: The numbers of demonstrations in a prompt. The study is run with each of them.
    title: Shots
  study:
    default: study
    description: 'The study''s name. Its outputs go to `results/<study>/`. The default is the config file''s

      name, without its extension.'
    pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
    title: Study
    type: string
  tasks:
    description: '[The tasks](#a-task) on which to run the paper''s experiments. The default is one generated

      entailment task, or no task if the config has a `profile`.'
    items:
      anyOf:
      - $ref: '#/$defs/Task'
      - $ref: '#/$defs/GeneratedTask'
      - $ref: '#/$defs/EntailmentBankTask'
      - $ref: '#/$defs/LogicotTask'
      - $ref: '#/$defs/FileTask'
      - $ref: '#/$defs/HubTask'
    title: Tasks
    type: array
required: []
title: Study
type: object
