"""Model-written rows in the layouts of published datasets, read from a config alone."""

import json

import pandas as pd
import pytest
import yaml

from mimicry.core.errors import StudyError
from mimicry.core.records import plain
from mimicry.data.catalog import Request
from mimicry.data.pools import load_pool
from mimicry.inference.batches import content
from mimicry.prompts.prompt_sets import build_prompt_sets
from mimicry.prompts.wording import read_wording
from mimicry.scoring.score import score_item
from mimicry.study.scheduling import schedule_of
from support.building import filler, items_table

N = range(48)


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def pronto(n):
    return {
        "question": f"Every zor{n} is red. Max is a zor{n}.",
        "query": "True or false: Max is red.",
        "chain_of_thought": [f"Max is a zor{n}.", f"Every zor{n} is red.", "Max is red."],
        "answer": "True",
    }


def proof_writer(n):
    answers = {"big": True, "not big": False, "cold": "Unknown"}
    questions = {
        f"Q{i}": {"question": f"Cat {n} is {word}.", "answer": answer, "QDep": 1}
        for i, (word, answer) in enumerate(answers.items(), 1)
    }
    theory = f"Cat {n} is red. Red things are big."
    return {
        "id": n,
        "theory": theory,
        "triples": {"triple1": {"text": "."}},
        "questions": questions,
    }


def logic_nli(n):
    return {
        "facts": [f"Cat {n} is red.", f"Cat {n} is not big."],
        "rules": ["Red things are big."],
        "statements": [f"Cat {n} is not red.", f"Cat {n} is big."],
        "labels": ["contradiction", "self_contradiction"],
    }


def logiqa(n):
    options = [f"{count} or more boats" for count in range(n, n + 4)]
    return {"context": f"Port {n} is full.", "query": "How many?", "options": options} | {
        "correct_option": n % 4
    }


def commonsense(n):
    choices = [{"label": c, "text": f"{c.lower()} shed {n}"} for c in "ABCDE"]
    question = {"question_concept": "tool", "choices": choices, "stem": f"Where is tool {n}?"}
    return {"answerKey": "E", "id": n, "question": question}


def hard(question, target):
    examples = [{"input": question.format(n), "target": target} for n in N]
    return json.dumps({"canary": "none", "examples": examples})


# The file, its task's keys, a test item's answer, and what is skipped.
LAYOUTS = {
    "ProntoQA": (
        json.dumps(
            {
                f"example{n}": {"in_context_example0": pronto(-n), "test_example": pronto(n)}
                for n in N
            }
        ),
        """kind: entailment, options: [True, False], columns: {
           premises: "*.test_example.question", question: "*.test_example.query",
           answer: "*.test_example.answer", chain: "*.test_example.chain_of_thought"}""",
        {"True"},
        "no markers: pattern_swap, pattern_random, define_original",
    ),
    "ProofWriter": (
        lines(map(proof_writer, N)),
        """kind: entailment, options: [True, False, Unknown], columns: {
           premises: theory, question: questions.*.question, answer: questions.*.answer}""",
        {"True", "False", "Unknown"},
        "no chains: chain_in, chain_out, pattern_swap",
    ),
    "LogicNLI": (
        json.dumps({n: logic_nli(n) for n in N}),
        """kind: entailment, options: [entailment, contradiction, neutral, self_contradiction],
           columns: {premises: [facts, rules], question: statements.*, answer: labels.*}""",
        {"contradiction", "self_contradiction"},
        "no chains",
    ),
    "LogiQA": (
        lines(map(logiqa, N)),
        "kind: reading, first_index: 0, "
        "columns: {passage: context, question: query, answer: correct_option}",
        set("ABCD"),
        "no chains: chain_in, chain_out.",
    ),
    "BIG-Bench Hard, with options": (
        hard("Bus {} left first.\nWhich is last?\nOptions:\n(A) the bus\n(B) the tram", "(B)"),
        "kind: reading, columns: {question: input, answer: target}",
        {"B"},
        "no chains",
    ),
    "BIG-Bench Hard, open": (
        hard("({0} - {0}) - 3 =", "-3"),
        "kind: short_answer, columns: {question: input, answer: target}",
        {"-3"},
        "no chains",
    ),
    "CommonsenseQA": (
        lines(map(commonsense, N)),
        """kind: reading,
           columns: {question: question.stem, options: question.choices.text, answer: answerKey}""",
        {"E"},
        "no chains",
    ),
}


def study(path, keys):
    where = {"source": "hub", "dataset": str(path)} if path.is_dir() else {"test": str(path)}
    task = {"name": "t", "source": "file", "items": 2} | where | yaml.safe_load(f"{{{keys}}}")
    schedule = schedule_of({"draws": 2, "shots": [2], "tasks": [task]})
    pool = load_pool(Request(schedule.tasks["t"]))
    settings = schedule.task_treatments("t")
    return pool, list(
        build_prompt_sets(schedule.tasks["t"], pool, filler(), read_wording(), 2, settings)
    )


def study_of(tmp_path, text, keys):
    (tmp_path / "data.json").write_text(text)
    return study(tmp_path / "data.json", keys)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_published_layout_runs_and_names_what_it_skips(tmp_path, name):
    text, keys, answers, skipped = LAYOUTS[name]
    pool, cells = study_of(tmp_path, text, keys)
    assert {example.answer for example in pool.test} == answers
    assert not {e.given or e.question for e in pool.test} & {
        e.given or e.question for e in pool.demonstrations
    }
    for cell in cells:
        assert skipped in cell.note and f" {cell.key.condition}" not in cell.note
        for item in cell.items:
            asked = plain(item.question)
            assert item.example.question in asked and "Passage: \n" not in asked
            assert "Options:" not in asked and asked.startswith(cell.header)

    def oracle(cell, item):
        return "It follows.\n" * ("chains" not in cell.lacks) + f"Answer: {item.expected}"

    items = items_table(tmp_path, cells, {"oracle": oracle})
    assert items.correct.all() and items.format_kept.all()


def test_a_hub_dataset_by_its_splits(tmp_path):
    def row(n):
        choices = {"label": ["A", "B"], "text": [f"shed {n}", f"barn {n}"]}
        return {"id": n, "question": f"Where is tool {n}?", "choices": choices, "answerKey": "B"}

    pd.DataFrame(map(row, N)).to_parquet(tmp_path / "train.parquet")
    pd.DataFrame(map(row, (98, 99))).to_parquet(tmp_path / "validation.parquet")
    keys = (
        "kind: reading, columns: {options: choices.text, answer: answerKey}, demonstrations: train"
    )
    pool, _ = study(tmp_path, f"{keys}, test: validation")
    assert [e.options for e in pool.test] == [("shed 98", "barn 98"), ("shed 99", "barn 99")]
    assert (len(pool.demonstrations), pool.card.notes) == (len(N), ["Unused columns: id."])
    with pytest.raises(StudyError, match='Unknown split "test"'):
        study(tmp_path, keys)


def test_positions_are_never_guessed(tmp_path):
    text, keys, *_ = LAYOUTS["LogiQA"]
    with pytest.raises(StudyError, match="`first_index: 0` or `first_index: 1`"):
        study_of(tmp_path, text, keys.replace("first_index: 0,", ""))
    with pytest.raises(StudyError, match='line 1: answer "0" is no position from 1 to 4'):
        study_of(tmp_path, text, keys.replace("first_index: 0", "first_index: 1"))


def test_all_bad_rows_come_in_one_message_or_are_skipped_and_counted(tmp_path):
    rows, keys = list(map(logiqa, N)), LAYOUTS["LogiQA"][1]
    rows[2]["query"], rows[6]["correct_option"] = "", 9
    with pytest.raises(StudyError, match=r"line 3: .*\n.*line 7: .*\n2 row.*skip_bad_rows"):
        study_of(tmp_path, lines(rows), keys)
    pool, _ = study_of(tmp_path, lines(rows), f"{keys}, skip_bad_rows: true")
    assert pool.card.dropped == {"rows that cannot be read": 2}
    assert len(pool.test) + len(pool.demonstrations) == len(N) - 2


@pytest.mark.parametrize(
    ("more", "message"),
    [("chain: why", "`chain` from why, which no row"), ("chian: query", "`chian`, which kind")],
)
def test_a_mistyped_column_is_an_error(tmp_path, more, message):
    text, keys, *_ = LAYOUTS["LogiQA"]
    with pytest.raises(StudyError, match=message):
        study_of(tmp_path, text, keys.replace("columns: {", f"columns: {{{more}, "))


def test_the_wording_comes_from_the_config(tmp_path):
    text, keys, *_ = LAYOUTS["LogiQA"]
    wording = r"""instruction: 'End with "{cue}".', answer_cue: "Verdict:",
        system_prompt: Be brief., template: "Case: {given}\n{options}\n{question}" """
    _, (_, cell, *_) = study_of(tmp_path, text, f"{keys}, {wording}")
    (item, _), turns = cell.items, content(cell, "", chat=True)
    assert turns[0] == {"role": "system", "content": "Be brief."}
    assert turns[1]["content"].startswith('End with "Verdict:".\n\nCase: Port')
    assert turns[2]["content"].startswith("Verdict: ")
    assert score_item(f"Hmm, maybe not.\n**Verdict:** {item.expected}", cell, item).correct
    with pytest.raises(StudyError, match=r"`template` has no \{question\}"):
        study_of(tmp_path, text, f'{keys}, template: "Case: {{given}} {{options}}"')


@pytest.mark.parametrize(
    ("reply", "answer", "correct"),
    [
        ("So it is -3.\n**Answer:** -3.", "-3.", True),
        ("Answer: $-3$", "$-3$", True),
        ("-3", "-3", True),
        ("Answer: 3", "3", False),
        ("Answer: -3 or 3", "-3 or 3", False),
        ("It could be -3.\nOr not.", None, False),
    ],
)
def test_an_open_answer_must_match_exactly(tmp_path, reply, answer, correct):
    _, (cell, *_) = study_of(tmp_path, *LAYOUTS["BIG-Bench Hard, open"][:2])
    assert score_item(reply, cell, cell.items[0])[:2] == (answer, correct)
