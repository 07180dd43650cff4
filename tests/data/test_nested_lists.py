"""`columns` joins lists, pairs them up and reaches into them, for tasks and out-of-domain text."""

import json
from random import Random

import pandas as pd
import pytest
import yaml

from mimicry.core.errors import StudyError
from mimicry.data.catalog import Request
from mimicry.data.loading import load_filler
from mimicry.data.pools import load_pool
from mimicry.settings import OutOfDomain, Task

LABELS = ["entailment", "contradiction", "neutral", "self_contradiction"]
PARALLEL = "premises: [facts, rules], question: statements.*, answer: labels.*"
KEYED = "premises: ['*.facts', '*.rules'], question: '*.statements.*', answer: '*.labels.*'"


def story(n, facts=2, rules=2, statements=4):
    return {
        "facts": [f"Ann {n} has {i} hens." for i in range(facts)],
        "rules": [f"Whoever has {i} hens likes town {n}." for i in range(rules)],
        "statements": [f"Ann {n} likes town {i}." for i in range(statements)],
        "labels": [LABELS[(n + i) % 4] for i in range(statements)],
    }


def saved(folder, form, stories):
    path, table = folder / f"stories.{form.split()[-1]}", pd.DataFrame(stories)
    if form == "keyed json":
        path.write_text(json.dumps(dict(enumerate(stories)), indent=1))
    elif form == "jsonl":
        path.write_text("\n".join(map(json.dumps, stories)))
    elif form == "parquet":
        table.to_parquet(path)
    else:
        (table.map("\n".join) if form == "lines in csv" else table).to_csv(path, index=False)
    return path


def read(path, columns, kind="entailment", options=LABELS):
    columns = yaml.safe_load(f"{{{columns}}}")
    keys = {"test": str(path), "columns": columns, "options": options}
    pool = load_pool(Request(Task.of(name="t", kind=kind, source="file", **keys)))
    return {(e.given, e.question, e.answer) for e in pool.test + pool.demonstrations}


def items_of(stories):
    return {
        ((*each["facts"], *each["rules"]), statement, label)
        for each in stories
        for statement, label in zip(each["statements"], each["labels"], strict=True)
    }


@pytest.mark.parametrize(
    ("form", "columns"),
    [
        ("keyed json", KEYED),
        *((form, PARALLEL) for form in ("keyed json", "jsonl", "parquet", "csv", "lines in csv")),
    ],
)
def test_joined_and_parallel_lists_give_each_statement_its_own_label(tmp_path, form, columns):
    random = Random(form)
    sizes = [(random.randint(0, 3), random.randint(1, 3), random.randint(1, 5)) for _ in range(12)]
    stories = [story(n, *size) for n, size in enumerate(sizes)]
    assert read(saved(tmp_path, form, stories), columns) == items_of(stories)


def test_a_table_may_hold_a_written_list_of_booleans(tmp_path):
    stories = [story(n, statements=2) | {"labels": [True, False]} for n in range(4)]
    items = read(saved(tmp_path, "csv", stories), PARALLEL, options=["True", "False"])
    assert {(question[-2], answer) for _, question, answer in items} == {
        ("0", "True"),
        ("1", "False"),
    }


def test_a_gap_among_joined_options_is_refused(tmp_path):
    rows = [{"question": "Which?", "x": "", "y": "hen", "z": "cat", "answer": "B"}]
    with pytest.raises(StudyError, match="entry 1 of `options` is empty"):
        read(saved(tmp_path, "jsonl", rows), "options: [x, y, z]", "reading", None)


def test_joined_lists_make_one_passage(tmp_path):
    path = saved(tmp_path, "jsonl", [story(n, 1, 1, 1) for n in range(4)])
    items = read(path, PARALLEL.replace("premises", "passage"), "reading")
    passage = "Ann 1 has 0 hens.\nWhoever has 0 hens likes town 1."
    assert ((passage,), "Ann 1 likes town 0.", "B") in items


@pytest.mark.parametrize("short", ["statements", "labels"])
def test_parallel_lists_must_be_of_one_length(tmp_path, short):
    stories = list(map(story, range(4)))
    del stories[2][short][0]
    with pytest.raises(StudyError, match=rf"line 3: .*`{short}\.\*` has 3"):
        read(saved(tmp_path, "jsonl", stories), PARALLEL)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (PARALLEL.replace("rules", "rulez"), "`premises` from rulez, which no row"),
        (PARALLEL.replace(".*", ""), r"To make a row of each entry .* `statements\.\*`"),
    ],
)
def test_a_mistake_in_columns_is_named(tmp_path, columns, message):
    with pytest.raises(StudyError, match=message):
        read(saved(tmp_path, "jsonl", list(map(story, range(4)))), columns)


CONTEXTS = [f"Mill {n} stands by a weir. Monks built it." for n in range(30)]


def squad(folder):
    def paragraph(n):
        asked = [{"question": f"Who built mill {n}?", "answers": [{"text": "Monks"}]}]
        return {"context": CONTEXTS[n], "qas": asked}

    spans = [range(7), range(7, 8), range(8, 30)]
    articles = [{"title": "Mills", "paragraphs": list(map(paragraph, span))} for span in spans]
    (folder / "squad.json").write_text(json.dumps({"version": "1.1", "data": articles}))
    return folder / "squad.json"


def paragraphs(path, **keys):
    filler = load_filler(OutOfDomain.of(source="file", path=str(path), **keys))
    return [" ".join(paragraph.sentences) for paragraph in filler.paragraphs]


@pytest.mark.parametrize(
    "path",
    [
        "data.*.paragraphs.*.context",
        "paragraphs.*.context",
        "data.paragraphs.context",
        "data.paragraphs.*.context",
    ],
)
def test_out_of_domain_text_takes_columns(tmp_path, path):
    assert paragraphs(squad(tmp_path), columns={"text": path}) == CONTEXTS


def test_a_paragraph_that_comes_with_each_of_its_questions_counts_once(tmp_path):
    table = pd.DataFrame({"Контекст": CONTEXTS * 3, "question": "Who?"})
    table.to_csv(tmp_path / "flat.csv", encoding="cp1251")
    keys = {"columns": {"text": "контекст"}, "encoding": "cp1251"}
    assert paragraphs(tmp_path / "flat.csv", **keys) == CONTEXTS


def test_out_of_domain_text_that_is_not_found_says_how_to_name_it(tmp_path):
    with pytest.raises(StudyError, match=r"row 1: .*title, paragraphs.*`out_of_domain`.*`columns"):
        paragraphs(squad(tmp_path))
    with pytest.raises(StudyError, match=r"`text` from paragraphs\.\*\.body, which no row"):
        paragraphs(squad(tmp_path), columns={"text": "paragraphs.*.body"})
    (tmp_path / "plain.txt").write_text("\n".join(CONTEXTS))
    with pytest.raises(StudyError, match=r"plain\.txt is read as plain text"):
        paragraphs(tmp_path / "plain.txt", columns={"text": "context"})


def test_unused_keys_of_out_of_domain_text_leave_kept_settings_as_they_were():
    keys = {"source": "file", "path": "text.txt"}
    assert OutOfDomain.of(**keys).model_dump(exclude_none=True) == keys


def test_a_task_reaches_through_lists_within_lists(tmp_path):
    each = "data.*.paragraphs.*"
    columns = f"passage: {each}.context, question: {each}.qas.*.question, "
    items = read(
        squad(tmp_path), f"{columns}answer: {each}.qas.*.answers.0.text", "short_answer", None
    )
    assert items == {((text,), f"Who built mill {n}?", "Monks") for n, text in enumerate(CONTEXTS)}
