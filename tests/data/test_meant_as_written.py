"""A file must reach the model as its author meant. Every row here is model-written."""

import json
import resource
import subprocess
import sys
import time

import datasets
import openpyxl
import pyarrow as pa
import pytest
import yaml
from pyarrow.parquet import write_table

from mimicry.api import Example, score, show
from mimicry.core.errors import StudyError
from mimicry.core.paths import RESOURCES
from mimicry.core.records import plain
from mimicry.data.catalog import Request
from mimicry.data.pools import load_pool
from mimicry.prompts.wording import read_wording
from mimicry.settings import Task
from support.building import prompt_sets_of

COLOURS = ["red", "tan", "grey", "blue"]


def loaded(path, kind="reading", **keys):
    where = {"source": "hub", "dataset": str(path)} if path.is_dir() else {"test": str(path)}
    return load_pool(
        Request(Task.of(**{"name": "t", "kind": kind, "source": "file"} | where | keys))
    )


@pytest.fixture
def load(tmp_path):
    def load(rows, *kind, **keys):
        (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return loaded(tmp_path / "rows.jsonl", *kind, **keys)

    return load


def every(pool):
    return [*pool.test, *pool.demonstrations]


def boxes(answer, count=40, **fields):
    return [
        {"question": f"Box {n}?", "options": COLOURS, "answer": answer(n)} | fields
        for n in range(count)
    ]


@pytest.mark.parametrize(
    "last", ["ANSWER:C", "Answer C", "Ans. is C", "ANS: (C)", "Option-C", "#### 3"]
)
def test_no_donated_line_names_an_answer(load, last):
    rows = [
        row | {"chain": f"x = {n}\nso y = {n + 1}\n{last}"}
        for n, row in enumerate(boxes(lambda _: "C", 80))
    ]
    raw, replaced = prompt_sets_of("reading", ["raw", "chain_in"], [8], pool=load(rows))
    assert all(plain(turn.reply).endswith(f"\n{last}\nAnswer: C") for turn in raw.demonstrations)
    for turn in replaced.demonstrations:
        assert last not in plain(turn.reply).removesuffix("Answer: C")
        assert plain(turn.reply).count("\n") == 3


@pytest.mark.parametrize("letter", "\u0130\u0131\u017f")
def test_an_answer_that_only_resembles_an_ascii_letter_is_read_as_text(load, letter):
    """A regular expression that ignores case takes each of these for I or S."""
    options = [*(f"colour {n}" for n in range(20)), letter]
    pool = load(boxes(lambda _: letter, options=options))
    assert {example.answer for example in every(pool)} == {"U"}  # The 21st option.


def test_a_table_in_a_question_keeps_its_lines(load):
    table = "name | legs\nant  | 6\nhen  | 2"
    rows = [row | {"question": f"{table}\r\n{row['question']}"} for row in boxes(lambda _: "A")]
    assert all(f"{table}\nBox" in show(example) for example in every(load(rows)))


@pytest.mark.parametrize("passage", [{}, {"passage": "Read with care."}])
def test_rows_with_one_stem_differ_by_their_options(load, tmp_path, passage):
    rows = [
        {"question": "Which is right?", "options": [f"big {n} dog", f"{n} big dog"], "answer": "B"}
        | passage
        for n in range(40)
    ]
    (tmp_path / "shown.json").write_text(json.dumps(rows[:10]))
    pool = load(rows[10:], demonstrations=str(tmp_path / "shown.json"))
    assert (len(pool.test), len(pool.demonstrations)) == (30, 10)
    assert passage or len(load(rows).test) == 30


def test_options_may_be_a_mapping_whose_key_is_the_answer(load):
    choices = {f"choice_{n}": colour for n, colour in enumerate(COLOURS, 1)}
    rows = [{"question": f"Box {n}?", "choices": choices, "answer": "choice_2"} for n in range(8)]
    found = every(load(rows, columns={"options": "choices"}))
    assert {(example.options, example.answer) for example in found} == {(tuple(COLOURS), "B")}


@pytest.mark.parametrize("as_folder", [True, False])
@pytest.mark.parametrize("first_index", [None, 0])
def test_a_datasets_names_for_its_classes_decide(tmp_path, as_folder, first_index):
    names = ["entailment", "neutral", "contradiction"]
    rows = [
        {"question": f"Is pair {n} a case of {names[n % 3]}", "label": n % 3} for n in range(12)
    ]
    labelled = datasets.Dataset.from_list(rows).cast_column(
        "label", datasets.ClassLabel(names=names)
    )
    labelled.to_parquet(tmp_path / "data/test.parquet")
    path = tmp_path / ("data" if as_folder else "data/test.parquet")
    keys = {"columns": {"answer": "label"}, "first_index": first_index}
    for example in every(loaded(path, options=names[::-1], **keys)):
        assert example.question.endswith(example.options["ABC".index(example.answer)])
    with pytest.raises(StudyError, match='"entailment" is not one of the options'):
        loaded(path, options=["contradiction", "neutral", "follows"], **keys)


@pytest.mark.parametrize("skip", [True, False])
@pytest.mark.parametrize(
    ("answer", "keys", "cause"),
    [
        (lambda n: 1 + n % 4, {"first_index": 0}, "`first_index: 1`"),
        (lambda n: 1 + (n == 9) * 3, {"first_index": 0}, "`first_index: 1`"),
        (lambda n: n % 4, {"first_index": 1}, "`first_index: 0`"),
        (lambda n: "red" if n % 20 else "crimson", {}, '6 rows have the answer "crimson"'),
        (lambda n: "red" if n % 3 else "", {}, "too many to skip"),
    ],
)
def test_skipping_never_hides_a_fault_of_the_whole_file(load, answer, keys, cause, skip):
    with pytest.raises(StudyError, match=cause) as caught:
        load(boxes(answer, 120), skip_bad_rows=skip, **keys)
    assert "skip_bad_rows" not in str(caught.value)


def test_a_label_can_be_mapped(load):
    rows = [{"question": f"{n}?", "answer": ["Unknown", "Uncertain"][n % 2]} for n in range(8)]
    keys = yaml.safe_load(
        "{options: [True, False, Unknown], rewrite: {answer: {Uncertain: Unknown}}}"
    )
    assert {example.answer for example in every(load(rows, **keys))} == {"C"}


def test_an_answer_can_be_cut_from_a_solution(load):
    rows = [
        {"question": f"Twice {n}?", "answer": f"We add {n} and {n}.\n#### {2 * n}"}
        for n in range(8)
    ]
    with pytest.raises(StudyError, match="worked solution"):
        load(rows, "short_answer")
    keys = yaml.safe_load(
        r"{columns: {chain: answer}, "
        r"rewrite: {answer: {'.*#### (.*)': '\1'}, chain: {'(.*)####.*': '\1'}}}"
    )
    shown = set(map(show, every(load(rows, "short_answer", **keys))))
    assert "Question: Twice 3?\nWe add 3 and 3.\nAnswer: 6" in shown


@pytest.mark.parametrize(
    ("reply", "expected", "right"),
    [
        ("Answer: 1,200", "1200", True),
        ("Answer: $29.00", "29", True),
        ("Answer: 29.0", "29", True),
        ("Answer: −3", "-3", True),
        ("Answer: **-$1,250.50**", "-1250.5", True),
        ("Answer: .5", "0.50", True),
        ("4 and 4 make 8.\nSo the answer is 8.", "8", True),
        ("Answer: The answer is 8", "8", True),
        ("So the answer is 8 or 9.", "8", False),
        ("So the answer is not 8.", "8", False),
        ("Answer: 3", "-3", False),
        ("Answer: 1,2", "12", False),
        ("Answer: 7", "007", False),
        ("Answer: 29%", "29", False),
    ],
)
def test_a_number_is_right_in_any_of_its_forms(reply, expected, right):
    example = Example((), expected, "How many?", kind="short_answer")
    assert score(example, reply).correct == right


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (0.125, "0.0%", "12.5%"),
        (1200, "#,##0.00", "1,200.00"),
        (5, '"$"#,##0.00', None),
        (1 / 3, "# ?/?", None),
        (0.125, "0.##%", None),
        (5, '0" kg"', None),
    ],
)
def test_a_cell_is_read_as_shown_or_refused_by_its_address(tmp_path, value, form, shown):
    book = openpyxl.Workbook()
    for row in (["question", "answer"], *([f"How much is {n}?", value] for n in range(2))):
        book.active.append(row)
    book.active["B3"].number_format = form
    book.save(path := tmp_path / "book.xlsx")
    if shown:
        assert shown in {example.answer for example in every(loaded(path, "short_answer"))}
    else:
        with pytest.raises(StudyError, match="cell B3 holds"):
            loaded(path, "short_answer")


def test_definitions_must_define_the_words_that_the_items_use(tmp_path):
    text = (RESOURCES / "definitions.yaml").read_text()
    (tmp_path / "own.yaml").write_text(text.replace("[AND]", "[DAX]").replace("[OR]", "[WUG]"))
    with pytest.raises(StudyError, match=r"must define \[AND\] and \[OR\]"):
        read_wording(tmp_path / "own.yaml")


def repeated(path, nested=False, **options):
    """Four gigabytes of text, in a file of a few kilobytes."""
    text = pa.DictionaryArray.from_arrays(pa.array([0] * 4000), ["why " * 250_000])
    column = pa.ListArray.from_arrays([0, 4000], text) if nested else text
    table = pa.table({"question": column, "answer": ["a"] * len(column)})
    write_table(table, path, store_schema=False, **options)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("deep.json", lambda path: path.write_text('{"question": ' + "[" * 900 + "]" * 900 + "}")),
        ("flat.parquet", repeated),
        ("nested.parquet", lambda path: repeated(path, nested=True)),
    ],
)
def test_a_file_past_a_limit_is_refused_quickly_in_two_gigabytes(tmp_path, name, write):
    write(tmp_path / name)
    start = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-c", f"from mimicry import api; api.load('{name}', 'short_answer')"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31)),
    )
    assert "StudyError" in (last := done.stderr.splitlines()[-1]) and "the limit" in last
    assert time.monotonic() - start < 30
