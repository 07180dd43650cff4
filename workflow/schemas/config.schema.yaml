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
        description: 'Its size, in billions of parameters. A local model''s is counted from its weights.
          A served

          one with none counts as neither small nor large.'
        title: Billions
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Its budget for single conditions. For any other condition, the larger of its

          `max_new_tokens` and the task''s `budgets` holds.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'False for a base model, which gets plain text. A local model that leaves out `family`,

          `billions` or `backend` gets false if it has no chat template.'
        title: Chat
        type: boolean
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in

          each request, under that name.'
        title: Chat Template Kwargs
        type: object
      check_usage:
        default: true
        description: 'False for a server whose counts of tokens are known to be wrong. Nothing then shows
          if it

          drops a part of a prompt.'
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
        description: Its conditions, in place of the study's.
        title: Conditions
      extra_body:
        additionalProperties: true
        description: 'More fields for each request, such as `{repetition_penalty: 1}` for a server that
          has

          another default. Write a secret as `${VARIABLE}`.'
        title: Extra Body
        type: object
      family:
        description: Its group in figures, such as SmolLM2; by default that last part without the size.
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      folder:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'Where [its requests and responses](../docs/services.md#batch-files) go; by default

          `results/<study>/batch/<name>`.'
        title: Folder
      follow_up:
        default: false
        description: 'Where a reply gives no answer, ask for

          [its committed answer](../docs/method.md#the-committed-answer) in a second request.'
        title: Follow Up
        type: boolean
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: Its release within the family, such as Llama 3. A caption says if a family spans
          several.
        title: Generation
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its budget, in place of the task's. Raise it for a model that thinks first.
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for. By default 4,000 and 6,000 more for each billion parameters,

          or 2,000 if served.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the server's id for it.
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
        description: Its modes in the profile, in place of the study's.
        title: Modes
      name:
        description: Its name in paths and tables; by default the last part of `model`, in small letters.
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      omit:
        default: []
        description: 'Parameters that the server refuses: temperature, top_p, frequency_penalty or

          presence_penalty.'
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
        description: 'Its Slurm partition. By default the study''s `gpu_partition` if it asks for `gpus`,
          and

          otherwise that of every other job.'
        title: Partition
      price:
        anyOf:
        - $ref: '#/$defs/Price'
        - type: 'null'
        default: null
        description: The `input` and `output` prices of a million tokens, from which `preflight` gives
          a cost.
      replicate:
        default: 0
        description: For a model that samples, another number gives other samples.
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
        description: The id that the server gives its replies, where that is no form of `model`.
        title: Reported As
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A commit on the hub; by default the latest. For a served model, any label: change
          it when

          the server''s weights change, or old replies are reused.'
        title: Revision
      runtime:
        default: 240
        description: The minutes to ask Slurm for.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: How many jobs to split its work over.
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
        description: Its numbers of demonstrations, in place of the study's.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: The model that it replaces, which is printed with the results.
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: For a checkpoint, its training step. Give a run's checkpoints one `family`.
        title: Step
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of its prompts, before any of the task''s. A base model
          gets it as

          the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: The tasks that it runs, of which `profile` is one; by default all.
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: Above 0, it [samples](../docs/method.md#sampling) its replies. By default it is greedy.
        title: Temperature
      token_parameter:
        default: max_tokens
        description: 'The server''s name for the budget: max_tokens or max_completion_tokens.'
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
        description: Sample from this many of the likeliest tokens.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: Sample from the likeliest tokens that together have this probability.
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
        description: An effect within this many percentage points counts as none.
        exclusiveMinimum: 0
        title: Margin
        type: number
      measure:
        default: accuracy
        description: 'What verdicts on accuracy rest on: accuracy, which is as written, or accuracy_committed.'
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
        description: 'The models that `claims.csv` pools; by default all. `claims_by_model.csv` judges
          every

          model alone.'
        title: Models
      small_up_to:
        default: 14
        description: The size of the largest model that counts as small, in billions of parameters.
        exclusiveMinimum: 0
        title: Small Up To
        type: number
    title: ClaimSettings
    type: object
  Comparison:
    additionalProperties: false
    properties:
      condition:
        description: The difference is this condition's score minus that of the next key's.
        title: Condition
        type: string
      expect:
        description: higher, lower, same (within the margin) or no_worse (not lower by the margin).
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
        description: accuracy, accuracy_committed or format_adherence. By default that of `claims`.
        title: Measure
      minus:
        default: raw
        description: The condition to compare with.
        title: Minus
        type: string
      models:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: The models to pool with equal weight, however weak. By default all that ran both.
        title: Models
      name:
        description: One line of text.
        pattern: ^\w[^\n]{0,79}$
        title: Name
        type: string
      shots:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: One number of shots. By default all are averaged.
        title: Shots
      task:
        description: A task's name.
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
        description: The words that begin a reply's answer line; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: For entailment, false gives the paper's bare chains, scored by their last inference.
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Another budget for single conditions, such as `{none: 512}`.'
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
        description: Its conditions, in place of the study's. A model's own list narrows it.
        title: Conditions
      distractors:
        default: true
        description: '[Add facts](../docs/data.md#distractors) that share words with the wrong options.'
        title: Distractors
        type: boolean
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its number of draws, in place of the study's.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'What the model is told before the first question, in place of the kind''s

          [wording](../docs/extending.md#change-the-wording). `{cue}` stands for the answer cue.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. Without it, every item is asked once, so
          some draws

          may have one more than others, and a generated task has 8 in each.'
        title: Items
      kind:
        description: 'The sort of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The same, for demonstrations.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Longer test items are left out, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: 'The budget: the most tokens that a reply may have.'
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'Its name in paths and tables: letters, digits, dots, dashes and underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` holds its prompts and replies. By default it does only for
          data whose

          licence we know to allow that, so that the report is safe to pass on.'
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
        description: Its numbers of demonstrations, in place of the study's. A model's own list narrows
          it.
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
        description: A system message. A base model gets it as the prompt's first paragraph.
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: How a question is written, with `{given}`, `{question}`, `{options}` and `{vocabulary}`.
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
        description: 'What Figure 4 and the profile''s curves are drawn over. By default the first of
          these that

          tells a family''s models apart.'
        title: Axis
      column_width:
        default: 3.03
        description: The width of one column of your paper, in inches. A narrow figure is drawn at that.
        exclusiveMinimum: 0
        title: Column Width
        type: number
      figure2:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The family of models that Figure 2 shows; by default the first.
        title: Figure2
      figure3:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: The family that Figure 3 shows; by default the second.
        title: Figure3
      font:
        default: DejaVu Sans
        description: An installed font. DejaVu Sans, DejaVu Serif and STIXGeneral (like Times) always
          are.
        minLength: 1
        title: Font
        type: string
      font_size:
        default: 8
        description: In points.
        maximum: 14
        minimum: 5
        title: Font Size
        type: number
      page_width:
        default: 6.3
        description: The width of its text across both columns. Any other figure is drawn at that.
        exclusiveMinimum: 0
        title: Page Width
        type: number
      share_axes:
        default: false
        description: Draw all families of Figure 4 on one pair of axes.
        title: Share Axes
        type: boolean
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
        description: The words that begin a reply's answer line; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: For entailment, false gives the paper's bare chains, scored by their last inference.
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Another budget for single conditions, such as `{none: 512}`.'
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
        description: 'Our name for a field, and theirs: `{premises: context, options: choices.text}`.
          A list joins

          several fields or lists: `{premises: [facts, rules]}`. A `*` makes a row of each entry, and

          pairs up lists: `{question: statements.*, answer: labels.*}`.'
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
        description: Its conditions, in place of the study's. A model's own list narrows it.
        title: Conditions
      demonstration_share:
        default: 0.25
        description: With no `demonstrations`, the share of rows that are set aside to serve as them.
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
        description: Your file of demonstrations. Without one, some rows of `test` are set aside.
        title: Demonstrations
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its number of draws, in place of the study's.
        title: Draws
      encoding:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The files' encoding, such as `cp1251`. UTF-8, UTF-16 and Windows-1252 need none.
        title: Encoding
      first_index:
        anyOf:
        - maximum: 1
          minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'If answers are positions among the options, the number of the first: 0 or 1.'
        title: First Index
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'What the model is told before the first question, in place of the kind''s

          [wording](../docs/extending.md#change-the-wording). `{cue}` stands for the answer cue.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. Without it, every item is asked once, so
          some draws

          may have one more than others, and a generated task has 8 in each.'
        title: Items
      kind:
        description: 'The sort of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The same, for demonstrations.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Longer test items are left out, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: 'The budget: the most tokens that a reply may have.'
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'Its name in paths and tables: letters, digits, dots, dashes and underscores.'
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
        description: 'Options that every item has, such as `[True, False, Unknown]`. Put `"Yes"` and `"No"`
          in

          quotes, or YAML reads them as True and False.'
        title: Options
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` holds its prompts and replies. By default it does only for
          data whose

          licence we know to allow that, so that the report is safe to pass on.'
        title: Quote In Report
      rewrite:
        additionalProperties:
          additionalProperties:
            type: string
          propertyNames:
            minLength: 1
          type: object
        description: 'For one of our fields, regular expressions and what a value that one matches whole
          becomes:

          `{answer: {Uncertain: Unknown}}`, or `{answer: {''.*#### (.*)'': ''\1''}}`.'
        title: Rewrite
        type: object
      sheet:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The sheet to read, in a workbook where several have your columns.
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
        description: Its numbers of demonstrations, in place of the study's. A model's own list narrows
          it.
        title: Shots
      skip_bad_rows:
        default: false
        description: 'Leave out the rows that cannot be read, and count them on the data card. A fault
          of the whole

          file is still an error.'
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
        description: A system message. A base model gets it as the prompt's first paragraph.
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: How a question is written, with `{given}`, `{question}`, `{options}` and `{vocabulary}`.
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
        description: The words that begin a reply's answer line; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: For entailment, false gives the paper's bare chains, scored by their last inference.
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Another budget for single conditions, such as `{none: 512}`.'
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
        description: Its conditions, in place of the study's. A model's own list narrows it.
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
        description: 'From 1 to 5. Entailment and reading also have 0, which copying solves. With a list,
          such as

          `[0, 1]`, the items of each draw take its levels in turn, and demonstrations are of any.'
        title: Difficulty
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its number of draws, in place of the study's.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'What the model is told before the first question, in place of the kind''s

          [wording](../docs/extending.md#change-the-wording). `{cue}` stands for the answer cue.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. Without it, every item is asked once, so
          some draws

          may have one more than others, and a generated task has 8 in each.'
        title: Items
      kind:
        description: 'The sort of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The same, for demonstrations.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Longer test items are left out, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: 'The budget: the most tokens that a reply may have.'
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'Its name in paths and tables: letters, digits, dots, dashes and underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` holds its prompts and replies. By default it does only for
          data whose

          licence we know to allow that, so that the report is safe to pass on.'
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
        description: Its numbers of demonstrations, in place of the study's. A model's own list narrows
          it.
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
        description: A system message. A base model gets it as the prompt's first paragraph.
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: How a question is written, with `{given}`, `{question}`, `{options}` and `{vocabulary}`.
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
        description: The words that begin a reply's answer line; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: For entailment, false gives the paper's bare chains, scored by their last inference.
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Another budget for single conditions, such as `{none: 512}`.'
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
        description: 'Our name for a field, and theirs: `{premises: context, options: choices.text}`.
          A list joins

          several fields or lists: `{premises: [facts, rules]}`. A `*` makes a row of each entry, and

          pairs up lists: `{question: statements.*, answer: labels.*}`.'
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
        description: Its conditions, in place of the study's. A model's own list narrows it.
        title: Conditions
      config:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: Its configuration, if it has several.
        title: Config
      dataset:
        description: Its name on the Hugging Face hub, or a local folder.
        minLength: 1
        title: Dataset
        type: string
      demonstration_share:
        default: 0.25
        description: With no `demonstrations`, the share of rows that are set aside to serve as them.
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
        description: The split of demonstrations. Without one, some rows of `test` are set aside.
        title: Demonstrations
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its number of draws, in place of the study's.
        title: Draws
      first_index:
        anyOf:
        - maximum: 1
          minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'If answers are positions among the options, the number of the first: 0 or 1.'
        title: First Index
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'What the model is told before the first question, in place of the kind''s

          [wording](../docs/extending.md#change-the-wording). `{cue}` stands for the answer cue.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. Without it, every item is asked once, so
          some draws

          may have one more than others, and a generated task has 8 in each.'
        title: Items
      kind:
        description: 'The sort of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The same, for demonstrations.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Longer test items are left out, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: 'The budget: the most tokens that a reply may have.'
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'Its name in paths and tables: letters, digits, dots, dashes and underscores.'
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
        description: 'Options that every item has, such as `[True, False, Unknown]`. Put `"Yes"` and `"No"`
          in

          quotes, or YAML reads them as True and False.'
        title: Options
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` holds its prompts and replies. By default it does only for
          data whose

          licence we know to allow that, so that the report is safe to pass on.'
        title: Quote In Report
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A commit on the hub; by default the latest.
        title: Revision
      rewrite:
        additionalProperties:
          additionalProperties:
            type: string
          propertyNames:
            minLength: 1
          type: object
        description: 'For one of our fields, regular expressions and what a value that one matches whole
          becomes:

          `{answer: {Uncertain: Unknown}}`, or `{answer: {''.*#### (.*)'': ''\1''}}`.'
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
        description: Its numbers of demonstrations, in place of the study's. A model's own list narrows
          it.
        title: Shots
      skip_bad_rows:
        default: false
        description: 'Leave out the rows that cannot be read, and count them on the data card. A fault
          of the whole

          file is still an error.'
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
        description: A system message. A base model gets it as the prompt's first paragraph.
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: How a question is written, with `{given}`, `{question}`, `{options}` and `{vocabulary}`.
        title: Template
      test:
        default: test
        description: The split of test items, such as `validation` or `train[:500]`.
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
        description: 'For a LoRA adapter, the hub name or folder of the model that it changes. By default
          that is

          the weights beside it, or else the model that its own files name.'
        title: Base Model
      batch_size:
        default: 64
        description: The most items in flight. Fewer are run if memory is short.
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
        description: 'Its budget for single conditions. For any other condition, the larger of its

          `max_new_tokens` and the task''s `budgets` holds.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'False for a base model, which gets plain text. A local model that leaves out `family`,

          `billions` or `backend` gets false if it has no chat template.'
        title: Chat
        type: boolean
      chat_template:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A Jinja template, as text, in place of the tokenizer's.
        title: Chat Template
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in

          each request, under that name.'
        title: Chat Template Kwargs
        type: object
      committed:
        default: true
        description: Record [the committed answer](../docs/method.md#the-committed-answer).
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
        description: Its conditions, in place of the study's.
        title: Conditions
      context:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The most tokens that it can read, where its own files do not say or are wrong.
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
        description: 'By default bfloat16 on a GPU, and float32 on a CPU. Or float16, or int8 with transformers
          on

          a CPU. [Check a lower precision](../docs/performance.md#lower-precision) before you trust it.'
        title: Dtype
      family:
        description: Its group in figures, such as SmolLM2; by default that last part without the size.
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: Its release within the family, such as Llama 3. A caption says if a family spans
          several.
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
        description: 'By default, those that torch sees; 0 forces the CPU. A number is asked of Slurm,
          selects the

          CUDA environment under `--use-conda`, and fails if they are not there. vllm needs it.'
        title: Gpus
      likelihoods:
        default: true
        description: Record the two log-probability measures.
        title: Likelihoods
        type: boolean
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its budget, in place of the task's. Raise it for a model that thinks first.
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for. By default 4,000 and 6,000 more for each billion parameters,

          or 2,000 if served.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the server's id for it.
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
        description: Its modes in the profile, in place of the study's.
        title: Modes
      name:
        description: Its name in paths and tables; by default the last part of `model`, in small letters.
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      partition:
        anyOf:
        - pattern: ^\w[\w.,-]*$
          type: string
        - type: 'null'
        default: null
        description: 'Its Slurm partition. By default the study''s `gpu_partition` if it asks for `gpus`,
          and

          otherwise that of every other job.'
        title: Partition
      replicate:
        default: 0
        description: For a model that samples, another number gives other samples.
        minimum: 0
        title: Replicate
        type: integer
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A commit on the hub; by default the latest. For a served model, any label: change
          it when

          the server''s weights change, or old replies are reused.'
        title: Revision
      runtime:
        default: 240
        description: The minutes to ask Slurm for.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: How many jobs to split its work over.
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
        description: Its numbers of demonstrations, in place of the study's.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: The model that it replaces, which is printed with the results.
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: For a checkpoint, its training step. Give a run's checkpoints one `family`.
        title: Step
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of its prompts, before any of the task''s. A base model
          gets it as

          the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: The tasks that it runs, of which `profile` is one; by default all.
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: Above 0, it [samples](../docs/method.md#sampling) its replies. By default it is greedy.
        title: Temperature
      think_tag:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A tag such as `<think>`, which we write at the start of each reply so that the model
          has to

          think. Otherwise it may copy the demonstrations, which have no think block.'
        title: Think Tag
      top_k:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Sample from this many of the likeliest tokens.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: Sample from the likeliest tokens that together have this probability.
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
        description: The words that begin a reply's answer line; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: For entailment, false gives the paper's bare chains, scored by their last inference.
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Another budget for single conditions, such as `{none: 512}`.'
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
        description: Its conditions, in place of the study's. A model's own list narrows it.
        title: Conditions
      dataset:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: Another name on the Hugging Face hub, or a local folder.
        title: Dataset
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its number of draws, in place of the study's.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'What the model is told before the first question, in place of the kind''s

          [wording](../docs/extending.md#change-the-wording). `{cue}` stands for the answer cue.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. Without it, every item is asked once, so
          some draws

          may have one more than others, and a generated task has 8 in each.'
        title: Items
      kind:
        description: 'The sort of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The same, for demonstrations.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Longer test items are left out, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: 'The budget: the most tokens that a reply may have.'
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'Its name in paths and tables: letters, digits, dots, dashes and underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` holds its prompts and replies. By default it does only for
          data whose

          licence we know to allow that, so that the report is safe to pass on.'
        title: Quote In Report
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A commit on the hub.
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
        description: Its numbers of demonstrations, in place of the study's. A model's own list narrows
          it.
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
        description: A system message. A base model gets it as the prompt's first paragraph.
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: How a question is written, with `{given}`, `{question}`, `{options}` and `{vocabulary}`.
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
        description: 'What runs it: transformers or vllm on your machine, openai for any compatible server,
          or

          batch for files of requests. By default openai if it has a `base_url`, vllm if it asks for

          `gpus`, and otherwise transformers.'
        title: Backend
        type: string
      billions:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'Its size, in billions of parameters. A local model''s is counted from its weights.
          A served

          one with none counts as neither small nor large.'
        title: Billions
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Its budget for single conditions. For any other condition, the larger of its

          `max_new_tokens` and the task''s `budgets` holds.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'False for a base model, which gets plain text. A local model that leaves out `family`,

          `billions` or `backend` gets false if it has no chat template.'
        title: Chat
        type: boolean
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in

          each request, under that name.'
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
        description: Its conditions, in place of the study's.
        title: Conditions
      family:
        description: Its group in figures, such as SmolLM2; by default that last part without the size.
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: Its release within the family, such as Llama 3. A caption says if a family spans
          several.
        title: Generation
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its budget, in place of the task's. Raise it for a model that thinks first.
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for. By default 4,000 and 6,000 more for each billion parameters,

          or 2,000 if served.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the server's id for it.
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
        description: Its modes in the profile, in place of the study's.
        title: Modes
      name:
        description: Its name in paths and tables; by default the last part of `model`, in small letters.
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      partition:
        anyOf:
        - pattern: ^\w[\w.,-]*$
          type: string
        - type: 'null'
        default: null
        description: 'Its Slurm partition. By default the study''s `gpu_partition` if it asks for `gpus`,
          and

          otherwise that of every other job.'
        title: Partition
      replicate:
        default: 0
        description: For a model that samples, another number gives other samples.
        minimum: 0
        title: Replicate
        type: integer
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A commit on the hub; by default the latest. For a served model, any label: change
          it when

          the server''s weights change, or old replies are reused.'
        title: Revision
      runtime:
        default: 240
        description: The minutes to ask Slurm for.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: How many jobs to split its work over.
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
        description: Its numbers of demonstrations, in place of the study's.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: The model that it replaces, which is printed with the results.
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: For a checkpoint, its training step. Give a run's checkpoints one `family`.
        title: Step
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of its prompts, before any of the task''s. A base model
          gets it as

          the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: The tasks that it runs, of which `profile` is one; by default all.
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: Above 0, it [samples](../docs/method.md#sampling) its replies. By default it is greedy.
        title: Temperature
      top_k:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Sample from this many of the likeliest tokens.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: Sample from the likeliest tokens that together have this probability.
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
        description: 'builtin (model-written filler), xquad, wikipedia or file. The text is

          [cleaned and fitted](../docs/data.md#out-of-domain-text).'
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
        description: 'Where a table or JSON has its text, written as for a task:

          `{text: data.*.paragraphs.*.context}`.'
        title: Columns
      encoding:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The file's encoding, such as `cp1251`. UTF-8, UTF-16 and Windows-1252 need none.
        title: Encoding
      path:
        description: Plain text, or a table or JSON with a `text` field.
        minLength: 1
        title: Path
        type: string
      sheet:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The sheet to read, in a workbook where several have the column.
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
        description: 'The cues to run: belief, examples, chain, definitions, or

          [one of your own](../docs/extending.md#add-a-cue). By default all, with those of plugins.'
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
        description: 'The numbers of rules between a puzzle''s fact and its answer, each up to 64. Adding
          one

          changes no other prompt.'
        title: Depth
      max_new_tokens:
        default: 1536
        description: The most tokens that a reply may have at depth 1.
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
        description: at_once, reasoning or both. By default a local model runs at_once, and a served one
          both.
        title: Modes
      scenes:
        default: 32
        description: 'How many choices of names and words to ask about, each in 20 puzzles at each depth.
          A verdict

          needs a multiple of 8. Raising it changes no prompt.'
        maximum: 480
        minimum: 2
        title: Scenes
        type: integer
      seed:
        default: 0
        description: Another number gives other scenes, as for a pilot.
        minimum: 0
        title: Seed
        type: integer
      tokens_per_step:
        default: 64
        description: The tokens that each further step of depth adds to that budget, or to a model's own.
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
        description: The name of the environment variable that holds the key.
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
        description: 'Its size, in billions of parameters. A local model''s is counted from its weights.
          A served

          one with none counts as neither small nor large.'
        title: Billions
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Its budget for single conditions. For any other condition, the larger of its

          `max_new_tokens` and the task''s `budgets` holds.'
        title: Budgets
        type: object
      chat:
        default: true
        description: 'False for a base model, which gets plain text. A local model that leaves out `family`,

          `billions` or `backend` gets false if it has no chat template.'
        title: Chat
        type: boolean
      chat_template_kwargs:
        additionalProperties: true
        description: 'Arguments for the chat template, such as `{enable_thinking: false}`. A server gets
          them in

          each request, under that name.'
        title: Chat Template Kwargs
        type: object
      check_usage:
        default: true
        description: 'False for a server whose counts of tokens are known to be wrong. Nothing then shows
          if it

          drops a part of a prompt.'
        title: Check Usage
        type: boolean
      concurrency:
        default: 4
        description: Requests in flight, for each shard.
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
        description: Its conditions, in place of the study's.
        title: Conditions
      extra_body:
        additionalProperties: true
        description: 'More fields for each request, such as `{repetition_penalty: 1}` for a server that
          has

          another default. Write a secret as `${VARIABLE}`.'
        title: Extra Body
        type: object
      family:
        description: Its group in figures, such as SmolLM2; by default that last part without the size.
        pattern: ^\w[^\n]{0,79}$
        title: Family
        type: string
      follow_up:
        default: false
        description: 'Where a reply gives no answer, ask for

          [its committed answer](../docs/method.md#the-committed-answer) in a second request.'
        title: Follow Up
        type: boolean
      generation:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: Its release within the family, such as Llama 3. A caption says if a family spans
          several.
        title: Generation
      max_new_tokens:
        anyOf:
        - maximum: 262144
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its budget, in place of the task's. Raise it for a model that thinks first.
        title: Max New Tokens
      mem_mb:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The memory to ask Slurm for. By default 4,000 and 6,000 more for each billion parameters,

          or 2,000 if served.'
        title: Mem Mb
      model:
        description: A name on the Hugging Face hub, a folder, or the server's id for it.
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
        description: Its modes in the profile, in place of the study's.
        title: Modes
      moved_from:
        anyOf:
        - pattern: ^https?://[^\s@?#/]+(/[^\s?#]*)?(\?api-version=[\w.-]+)?$
          type: string
        - type: 'null'
        default: null
        description: 'The `base_url` under which its replies were first cached. It says that the same
          model now

          runs at another address, so that they are kept.'
        title: Moved From
      name:
        description: Its name in paths and tables; by default the last part of `model`, in small letters.
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      omit:
        default: []
        description: 'Parameters that the server refuses: temperature, top_p, frequency_penalty or

          presence_penalty.'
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
        description: 'Its Slurm partition. By default the study''s `gpu_partition` if it asks for `gpus`,
          and

          otherwise that of every other job.'
        title: Partition
      price:
        anyOf:
        - $ref: '#/$defs/Price'
        - type: 'null'
        default: null
        description: The `input` and `output` prices of a million tokens, from which `preflight` gives
          a cost.
      replicate:
        default: 0
        description: For a model that samples, another number gives other samples.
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
        description: The id that the server gives its replies, where that is no form of `model`.
        title: Reported As
      requests_per_minute:
        anyOf:
        - exclusiveMinimum: 0
          type: number
        - type: 'null'
        default: null
        description: A limit for each shard.
        title: Requests Per Minute
      retries:
        default: 24
        description: 'Further tries after a 408, 409, 429, 5xx, timeout or malformed reply. The pauses
          grow to 8

          seconds, so 24 tries take over two minutes.'
        minimum: 0
        title: Retries
        type: integer
      revision:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A commit on the hub; by default the latest. For a served model, any label: change
          it when

          the server''s weights change, or old replies are reused.'
        title: Revision
      runtime:
        default: 240
        description: The minutes to ask Slurm for.
        minimum: 1
        title: Runtime
        type: integer
      shards:
        default: 1
        description: How many jobs to split its work over.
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
        description: Its numbers of demonstrations, in place of the study's.
        title: Shots
      stands_in_for:
        anyOf:
        - pattern: ^\w[^\n]{0,79}$
          type: string
        - type: 'null'
        default: null
        description: The model that it replaces, which is printed with the results.
        title: Stands In For
      step:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: For a checkpoint, its training step. Give a run's checkpoints one `family`.
        title: Step
      stream:
        default: false
        description: True for a server that answers only in stream mode.
        title: Stream
        type: boolean
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A system message for all of its prompts, before any of the task''s. A base model
          gets it as

          the prompt''s first paragraph.'
        title: System Prompt
      tasks:
        anyOf:
        - items:
            type: string
          type: array
        - type: string
        - type: 'null'
        default: null
        description: The tasks that it runs, of which `profile` is one; by default all.
        title: Tasks
      temperature:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: Above 0, it [samples](../docs/method.md#sampling) its replies. By default it is greedy.
        title: Temperature
      timeout:
        default: 300
        description: The seconds that a whole request may take.
        exclusiveMinimum: 0
        title: Timeout
        type: number
      token_parameter:
        default: max_tokens
        description: 'The server''s name for the budget: max_tokens or max_completion_tokens.'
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
        description: Sample from this many of the likeliest tokens.
        title: Top K
      top_p:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: Sample from the likeliest tokens that together have this probability.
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
        description: The words that begin a reply's answer line; by default `Answer:`.
        title: Answer Cue
      answer_line:
        default: true
        description: For entailment, false gives the paper's bare chains, scored by their last inference.
        title: Answer Line
        type: boolean
      budgets:
        additionalProperties:
          maximum: 262144
          minimum: 1
          type: integer
        description: 'Another budget for single conditions, such as `{none: 512}`.'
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
        description: Its conditions, in place of the study's. A model's own list narrows it.
        title: Conditions
      draws:
        anyOf:
        - maximum: 10000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: Its number of draws, in place of the study's.
        title: Draws
      instruction:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'What the model is told before the first question, in place of the kind''s

          [wording](../docs/extending.md#change-the-wording). `{cue}` stands for the answer cue.'
        title: Instruction
      items:
        anyOf:
        - maximum: 100000
          minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'The number of test items in each draw. Without it, every item is asked once, so
          some draws

          may have one more than others, and a generated task has 8 in each.'
        title: Items
      kind:
        description: 'The sort of question: entailment, translation, reading, short_answer, connectives,
          or

          [one of your own](../docs/extending.md).'
        title: Kind
        type: string
      max_demonstration_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: The same, for demonstrations.
        title: Max Demonstration Words
      max_item_words:
        anyOf:
        - minimum: 1
          type: integer
        - type: 'null'
        default: null
        description: 'Longer test items are left out, and counted on the data card.

          [Each source has a default](../docs/data.md#sources).'
        title: Max Item Words
      max_new_tokens:
        default: 256
        description: 'The budget: the most tokens that a reply may have.'
        maximum: 262144
        minimum: 1
        title: Max New Tokens
        type: integer
      name:
        description: 'Its name in paths and tables: letters, digits, dots, dashes and underscores.'
        pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
        title: Name
        type: string
      quote_in_report:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether `report.html` holds its prompts and replies. By default it does only for
          data whose

          licence we know to allow that, so that the report is safe to pass on.'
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
        description: Its numbers of demonstrations, in place of the study's. A model's own list narrows
          it.
        title: Shots
      source:
        description: 'Where its examples come from: builtin, entailment_bank, folio, lsat_lr, logicot,
          file,

          hub, or one of your own.'
        title: Source
        type: string
      system_prompt:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A system message. A base model gets it as the prompt's first paragraph.
        title: System Prompt
      template:
        anyOf:
        - type: string
        - type: 'null'
        default: null
        description: How a question is written, with `{given}`, `{question}`, `{options}` and `{vocabulary}`.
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
        description: A name on the Hugging Face hub, or a local folder, in place of wikimedia/wikipedia.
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
        description: A commit on the hub. The default dataset is pinned.
        title: Revision
      seed:
        default: 0
        description: The sample's seed.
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
    description: The folder that keeps replies, which all studies share.
    minLength: 1
    title: Cache
    type: string
  claims:
    $ref: '#/$defs/ClaimSettings'
    description: How [the paper's claims](#claims) are judged.
  comparisons:
    description: '[Questions of your own](#a-comparison).'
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
    description: '[The conditions](../docs/method.md#conditions) to run; by default the paper''s, and
      those

      that its claims need. Each runs on the tasks that it applies to.'
    title: Conditions
  definitions:
    anyOf:
    - minLength: 1
      type: string
    - type: 'null'
    default: null
    description: 'A file to use in place of [the shipped definitions](../resources/definitions.yaml).
      Its

      `original_closing` or `swapped_closing` comes last. It may leave out both.'
    title: Definitions
  draws:
    default: 40
    description: 'How many sets of demonstrations to sample. Each gets test items of its own. Verdicts
      need

      [enough of them](../docs/statistics.md). Where `items` is set, raising it changes no prompt.'
    maximum: 10000
    minimum: 1
    title: Draws
    type: integer
  figures:
    $ref: '#/$defs/FigureSettings'
    description: What [the figures](#figures) show.
  gpu_partition:
    anyOf:
    - pattern: ^\w[\w.,-]*$
      type: string
    - type: 'null'
    default: null
    description: The Slurm partition of every model that asks for `gpus`, and of no other job.
    title: Gpu Partition
  items:
    anyOf:
    - maximum: 100000
      minimum: 1
      type: integer
    - type: 'null'
    default: null
    description: 'Overrides every task''s `items`, for a trial: `--config items=16`.'
    title: Items
  mirror:
    anyOf:
    - minLength: 1
      type: string
    - type: 'null'
    default: null
    description: A folder to use in place of [downloads](../docs/data.md#downloads-and-mirrors).
    title: Mirror
  models:
    description: '[The models](#a-model), each with its keys or as a bare name; by default the quick

      study''s.'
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
    description: 'What tables, figures and the report call a task, condition, model or family, such as

      `{smol: SmolLM2 360M}`.'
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
    description: Run and show only the draws from the first number to the second. They are numbered from
      0.
    title: Only Draws
  only_kept:
    default: false
    description: Leave out a model that has no kept scores, and run nothing.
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
    description: 'Where [unrelated text](#out-of-domain-text) comes from; by default `{source: builtin}`.'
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
    description: 'Ask [whether each model reasons or mimics](../docs/profile.md): `true`, or

      [its keys](#the-profile).'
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
    description: 'Folders of [kept scores](../docs/outputs.md#keeping-scores), or `reference` for ours.
      They

      stand in for their models. Any other model runs, on the same items.'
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
    description: The numbers of demonstrations that a prompt has.
    title: Shots
  study:
    default: study
    description: 'The study''s name; by default that of its config file, without the ending. Its outputs

      go to `results/<study>/`.'
    pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$
    title: Study
    type: string
  tasks:
    description: '[The tasks](#a-task) of the paper''s experiments. By default generated entailment, or
      none

      with a `profile`.'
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
