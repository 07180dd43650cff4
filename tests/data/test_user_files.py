import csv
import io
import json
import time
from datetime import date

import openpyxl
import pandas as pd
import pytest

from mimicry.api import score
from mimicry.core.errors import StudyError
from mimicry.data.catalog import Request
from mimicry.data.filler import own as user_filler
from mimicry.data.own import decoding
from mimicry.data.own.examples import read_examples
from mimicry.data.pools import load_pool
from mimicry.settings import OutOfDomain, Task
from support.building import prompt_sets_of

ROWS = [
    {
        "passage": "Zoë’s café, “Blue”; shut.",
        "question": "Who is in?",
        "options": ["Max", "None", "NA"],
        "answer": "B",
    },
    {
        "passage": "It costs 5 €.",
        "question": "How much?",
        "options": ["4", "5.0", "007"],
        "answer": "C",
    },
]


def table(delimiter=",", header=("passage", "question", "A", "B", "C", "answer"), answer=str):
    text = io.StringIO()
    rows = [[r["passage"], r["question"], *r["options"], answer(r["answer"])] for r in ROWS]
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def listed(write):
    text = io.StringIO()
    writer = csv.DictWriter(text, ROWS[0])
    writer.writeheader()
    writer.writerows(row | {"options": write(row["options"])} for row in ROWS)
    return text.getvalue()


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def save(path, content):
    if callable(content):
        content(path)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(tmp_path, name, content, kind="reading"):
    return read_examples(save(tmp_path / name, content), kind)


def workbook(*sheets, number_format=None):
    def write(path):
        book = openpyxl.Workbook()
        for rows in sheets:
            sheet = book.create_sheet()
            for row in rows:
                sheet.append(row)
            sheet["D3"].number_format = number_format or "General"
        book.save(path)

    return write


CELLS = list(csv.reader(io.StringIO(table())))


SAVED = {
    "plain.csv": table(),
    "bom.csv": table().encode("utf-8-sig"),
    "utf16.tsv": table("\t").encode("utf-16"),
    "utf16-no-bom.csv": table().encode("utf-16-le"),
    "windows.csv": table(";").replace("\n", "\r\n").encode("cp1252"),
    "mac.csv": table().replace("\n", "\r"),
    "headers.csv": table(header=(" Passage", "QUESTION ", "Option A", "b", "(C)", "Answer")),
    "title.csv": "My items, 2026\n\n" + table().replace("\n", "\n,,,,,\n\n"),
    "lower.csv": table(answer=str.lower),
    "brackets.csv": table(answer="({})".format),
    "cell-lines.csv": listed("\r\n".join),
    "labelled.csv": listed(lambda options: "\n".join(map("({}) {}".format, "ABC", options))),
    "pandas.csv": listed(repr),
    "numpy.csv": listed(lambda options: repr(options).replace(",", "")),
    "array.json": json.dumps(ROWS, indent=2),
    "array.jsonl": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"version": 1, "data": ROWS}),
    "plain.xlsx": workbook(CELLS),
    "notes.xlsx": workbook([["Read me"]], [["My items"], [], *CELLS]),
    "numbers.xlsx": workbook(
        [*CELLS[:2], [*CELLS[2][:2], 4, 5, *CELLS[2][4:]]], number_format="0.0"
    ),
    "lists.parquet": pd.DataFrame(ROWS).to_parquet,
    "columns.parquet": pd.DataFrame(CELLS[1:], columns=CELLS[0]).assign(D=float("nan")).to_parquet,
    "by-text.jsonl": lines([ROWS[0] | {"answer": "None"}, ROWS[1] | {"answer": "007"}]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    clean = read(tmp_path, "clean.jsonl", lines(ROWS))
    assert [(e.options, e.answer) for e in clean] == [
        (tuple(r["options"]), r["answer"]) for r in ROWS
    ]
    assert read(tmp_path, name, SAVED[name]) == clean


BAD = {
    "letter.csv": (table(answer=lambda _: "F"), 'row 2: answer "F" is not one of the options A-C'),
    "index.jsonl": (lines([ROWS[0] | {"answer": 1}]), 'line 1: answer "1" is not one'),
    "both.jsonl": (lines([ROWS[0] | {"options": ["B", "A"]}]), "ambiguous"),
    "null.jsonl": (lines([ROWS[0] | {"options": ["Max", None]}]), "`options` must hold text"),
    "slipped.csv": (table() + "One, two,q,a,b,c,A\n", "row 4: more cells than the header"),
    "short.csv": (table() + "p,q,a,b\n", "row 4: `answer` is missing"),
    "gap.csv": (table() + "p,q,a,,c,A\n", "row 4: `b` is empty"),
    "quote.csv": (table() + '"p,q,a,b,c,A\np,q,a,b,c,A\n', "row 4: a quote is unclosed"),
    "header.csv": (table(header="pqabcd"), "header with the columns question, answer"),
    "twice.csv": (
        table(header=("passage", "question", "A", "a", "C", "answer")),
        "`a` is given twice",
    ),
    "torn.jsonl": (lines(ROWS)[:-9], "line 2: not JSON"),
    "deep.jsonl": ("[" * 100_000, "too deep"),
    "long.jsonl": (lines([ROWS[0] | {"passage": "x " * 30_000}]), "limit of 50,000 characters"),
    "conflict.jsonl": (lines([ROWS[0], ROWS[0] | {"answer": "A"}]), "line 2: it repeats .*line 1"),
    "skipped.csv": (
        table(header=("passage", "question", "A", "B", "D", "answer")),
        "option D, but no column C",
    ),
    "right-twice.jsonl": (lines([ROWS[0] | {"options": ["Max", "Ann", "Ann"]}]), "right option"),
    "context.csv": (table(header=("context", *CELLS[0][1:])), "`columns: {passage: context}`"),
    "no-passage.jsonl": (
        lines([ROWS[0], {"question": "q", "options": ["x", "y"], "answer": "x"}]),
        "line 2: `passage` is missing",
    ),
    "date.xlsx": (workbook([CELLS[0], ["p", "q", date(2026, 1, 2), "b", "c", "A"]]), "a date"),
    "error.xlsx": (workbook([CELLS[0], ["p", "q", "#N/A", "b", "c", "A"]]), "error.*#N/A"),
    "two.xlsx": (workbook(CELLS, CELLS), "Set `sheet` in the config"),
    "torn.xlsx": (b"PK\x03\x04", "cannot be read as a workbook"),
    "torn.parquet": (b"PAR1", "cannot be read as Parquet"),
    "empty.jsonl": ("\n", "has no rows"),
    "book.csv": (b"PK\x03\x04", "is not text"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_names_the_place_and_the_cause(tmp_path, name):
    content, message = BAD[name]
    with pytest.raises(StudyError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(100 * decoding.MAX_FILE_BYTES)
    start = time.monotonic()
    with pytest.raises(StudyError, match="over the limit"):
        read_examples(tmp_path / "huge.csv", "reading")
    assert time.monotonic() - start < 1


@pytest.mark.parametrize(
    ("chain", "message"),
    [
        ("a so [INFER] b", "must begin with"),
        ("[BECAUSE] a [THEN] c [INFER] b", r"has \[THEN\]"),
        ("[BECAUSE] [INFER] b", "no statement after"),
    ],
)
def test_a_demonstration_needs_a_sound_chain(tmp_path, chain, message):
    row = {"premises": ["a"], "options": ["yes b", "not b"], "answer": "A", "chain": chain}
    with pytest.raises(StudyError, match=message):
        read(tmp_path, "demos.jsonl", lines([row]), "entailment")


@pytest.mark.parametrize(("formula", "cause"), [("∀x (P(x)", "unbalanced"), ("P(x)", "binds x")])
def test_a_malformed_formula_is_an_error(tmp_path, formula, cause):
    with pytest.raises(StudyError, match=f"row 2: formula .*{cause}"):
        read(tmp_path, "t.tsv", f"sentence\tformula\nAll is.\t{formula}\n", "translation")


def test_a_demonstration_that_is_a_test_item_is_dropped_and_counted(tmp_path):
    rows = [{"sentence": f"Ann is number {n}.", "formula": f"Number{n}(ann)"} for n in range(9)]
    (tmp_path / "test.jsonl").write_text(lines([rows[0] | {"sentence": "ANN is number 0"}]))
    (tmp_path / "demos.jsonl").write_text(lines(rows))
    files = {"test": str(tmp_path / "test.jsonl"), "demonstrations": str(tmp_path / "demos.jsonl")}
    pool = load_pool(Request(Task.of(name="own", kind="translation", source="file", **files)))
    assert pool.card.dropped == {"demonstrations: asks the same as a test item": 1}
    assert prompt_sets_of("translation", ["raw"], shots=[8], pool=pool, items=1)
    with pytest.raises(StudyError, match="has 8 usable demonstrations, and 16 are needed"):
        prompt_sets_of("translation", ["text_in"], shots=[8], pool=pool, items=1)
    with pytest.raises(StudyError, match="asks for 2 items in each draw, and has 1"):
        prompt_sets_of("translation", ["raw"], pool=pool, items=2)


def test_own_filler_is_split_into_sentences(tmp_path):
    path, settings = tmp_path / "text.txt", OutOfDomain.of(source="file", path="text.txt")
    path.write_text(
        "".join(f"Dr. Lee paid 3.5 pence.\nIt was day {n} then.\n\n" for n in range(25))
    )
    first, *rest = user_filler.load(settings, [path]).paragraphs
    assert (first.sentences, len(rest)) == (("Dr. Lee paid 3.5 pence.", "It was day 0 then."), 24)
    path.write_text("Too little.")
    with pytest.raises(StudyError, match="50 are needed"):
        user_filler.load(settings, [path])


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_own_filler_keeps_its_paragraphs_however_it_was_saved(tmp_path, line_end, encoding):
    text = "".join(f"Zoë’s café opened\non day {n}. It cost 5 €.\n\n" for n in range(25))
    path = save(tmp_path / "text.txt", text.replace("\n", line_end).encode(encoding))
    found = user_filler.load(OutOfDomain.of(source="file", path=str(path)), [path]).paragraphs
    assert [paragraph.sentences for paragraph in found] == [
        (f"Zoë’s café opened on day {n}.", "It cost 5 €.") for n in range(25)
    ]


def entailment_file(tmp_path, options, answer):
    row = {"premises": ["x is 2"], "options": options, "answer": answer}
    return read(tmp_path, "t.jsonl", lines([row]), "entailment")


@pytest.mark.parametrize("options", [["x*y", "x/y"], ["a_b", "a b"], ["f(x)", "f'(x)"]])
def test_options_may_differ_in_a_symbol_alone(tmp_path, options):
    for option in options:
        assert entailment_file(tmp_path, options, option)[0].answer == option


@pytest.mark.parametrize("options", [["It rains", "it rains."], ["it  rains", "it rains"]])
def test_options_that_a_reply_could_not_tell_apart_are_refused(tmp_path, options):
    with pytest.raises(StudyError, match="line 1: two options differ at most in case"):
        entailment_file(tmp_path, options, "A")


@pytest.mark.parametrize(
    ("text", "encoding", "warned"),
    [
        ("Ann", "ascii", False),
        ("Ann 😀", "utf-8", False),
        ("𝑥 is 𝟚", "utf-8", False),
        ("Zoë", "utf-8-sig", False),
        ("“CAFÉ”", "cp1252", True),
    ],
)
def test_text_keeps_its_characters(tmp_path, caplog, text, encoding, warned):
    content = f"passage,question,A,B,answer\n{text},q,x,y,A\n".encode(encoding)
    assert read(tmp_path, "t.csv", content)[0].given == (text,)
    assert ("read as Windows-1252" in caplog.text) == bool(caplog.text) == warned


def test_a_stated_encoding_is_used(tmp_path):
    path = save(tmp_path / "t.txt", "привет".encode("cp1251"))
    assert decoding.read_text(path, "cp1251") == "привет"
    with pytest.raises(StudyError, match="line 1: not valid utf-8"):
        decoding.read_text(path, "utf-8")


def test_an_initial_is_kept_and_a_label_is_not(tmp_path):
    def options(*sets, passage="p"):
        rows = [ROWS[0] | {"passage": passage, "options": each} for each in sets]
        return read(tmp_path, "t.jsonl", lines(rows))[0].options

    names, cities = ["A. Smith", "B. Jones"], ["A. Paris", "B. Rome"]
    assert options(names) == options(names, ["x", "y"]) == tuple(names)
    assert options(names, ["A. it rains", "B. it snows"], passage="A. Smith left.") == tuple(names)
    assert options(cities, ["A. Oslo", "B. Bern"], ["A. Lima", "B. Quito"]) == ("Paris", "Rome")
    assert options(["A. True", "B. False"]) == ("True", "False")


def test_options_that_differ_in_a_vowel_sign_are_distinct(tmp_path):
    options = ["दिल", "दाल", "दल"]
    for option in options:
        (example,) = entailment_file(tmp_path, options, option)
        assert [score(example, f"**Answer:** {o}.").correct for o in options] == [
            o == option for o in options
        ]
