"""One row for each reply: the table from which every number is computed."""

from collections.abc import Iterable, Iterator
from itertools import islice
from math import exp
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from mimicry.core.errors import StudyError
from mimicry.core.files import atomic
from mimicry.core.records import Arm, Cell, Item
from mimicry.core.replies import Result
from mimicry.kinds import kind_of
from mimicry.scoring import baselines, form
from mimicry.scoring.cues import visible
from mimicry.scoring.schema import SCHEMA, prompt_facts
from mimicry.scoring.score import Score, score_item, score_reply
from mimicry.scoring.validity import check_chain
from mimicry.text.chains import sole_connective
from mimicry.text.cue import with_usual_cue


def _committed(cell: Cell, item: Item, result: Result, written: Score) -> dict[str, object]:
    if result.chosen is not None:
        answer = item.choices[result.chosen].removeprefix(f"{cell.cue} ")
        return {"committed": answer, "correct_committed": answer == item.expected}
    if result.follow_up is None:
        return {}
    if written.answer is None:
        written = score_item(result.follow_up, cell, item)
    return {"committed": written.answer, "correct_committed": written.correct}


def _outcome(cell: Cell, item: Item, result: Result) -> dict[str, object]:
    reply, example = result.reply, item.example
    scored = score_reply(reply, cell, item)
    return {
        **cell.key._asdict(),
        **scored._asdict(),
        **_committed(cell, item, result, scored),
        "kind": cell.kind,
        "item": example.id,
        "group": example.group or example.content[:16],
        "reply": reply.text,
        "stop": reply.stop,
        "finish_reason": reply.finish_reason,
        "prompt_tokens": reply.prompt_tokens,
        "reply_tokens": reply.reply_tokens,
        "expected": item.expected,
        "unanswered": scored.answer is None,
        "truncated": reply.stop == "length",
        "looped": reply.stop == "loop",
        "option_logprobs": reply.option_logprobs,
    }


def _puzzle_row(cell: Cell, item: Item, result: Result, arm: Arm) -> dict[str, object]:
    row, reply = _outcome(cell, item, result), result.reply
    if row["unanswered"] and row.get("committed") and not row["truncated"]:
        row |= {"answer": row["committed"], "correct": row["correct_committed"]}
        row |= {"unanswered": False, "reason": "It named no option, and was made to choose."}
    share = sum(map(exp, reply.option_logprobs)) if reply.option_logprobs else not row["unanswered"]
    return row | {
        "cue": arm.cue,
        "arm": arm.name,
        "seed": arm.scene,
        "wording": arm.wording,
        "puzzle": item.example.given[0],
        "option_share": float(share),
    }


def _row(cell: Cell, item: Item, result: Result) -> dict[str, object]:
    if item.arm:
        return _puzzle_row(cell, item, result, item.arm)
    row, reply = _outcome(cell, item, result), result.reply
    example, kind, written = item.example, kind_of(cell), visible(reply.text)
    text = with_usual_cue(written, cell.cue)
    answers = kind.answers(example)
    row |= {
        "demonstration_ids": cell.demonstration_ids,
        "donor_ids": cell.donor_ids,
        "note": cell.note,
        "position": next((n for n, answer in enumerate(answers) if answer == row["answer"]), None),
        **prompt_facts(kind, cell.instruction, cell.answer_line),
        "best_shallow": cell.best_shallow,
        "chance": baselines.chance(example),
        "overlap": baselines.overlap(item, kind),
        "format_kept": kind.keeps_format(written, cell),
        "answer_line_ended": form.goes_past_answer_line(text),
        "format_broken": form.breaks_format(text, cell),
        "connective_kept": form.keeps_connective(text, item),
        "markers_copied": form.copies_markers(text, cell, item),
        "connective": sole_connective(example.chain),
        "modified": form.is_modified(text, cell, item),
        "reference_logprob": reply.reference_logprob,
    }
    if example.swapped_answer is not None:
        row["swap_changes_answer"] = example.swapped_answer != example.answer
    if reply.option_logprobs:
        wrong = list(reply.option_logprobs)
        margin = wrong.pop(answers.index(item.expected)) - max(wrong)
        row |= {"option_margin": margin, "forced_choice": margin > 0}
    if cell.generated and cell.definitions:
        steps = check_chain(text, example, cell.swapped)
        row |= {f"steps_{name}": count for name, count in steps._asdict().items()}
    return row


def score_rows(
    model: str, cells: Iterable[Cell], results: Iterable[Result], dtype: str | None = None
) -> Iterator[dict[str, object]]:
    """Rows come in the cells' order, however the replies were split into shards."""
    found = {(result.cell, result.item): result for result in results}
    for cell in cells:
        for item in cell.items:
            if (result := found.get((cell.key, item.example.id))) is None:
                raise StudyError(
                    f"{model} has no reply for {cell.key}. Delete its replies and rerun."
                )
            yield {"model": model, "dtype": dtype, **_row(cell, item, result)}


def write_rows(path: str | Path, rows: Iterator[dict[str, object]]) -> None:
    with atomic(path) as scratch, ParquetWriter(scratch, SCHEMA) as writer:
        while chunk := list(islice(rows, 10_000)):
            writer.write_table(pa.Table.from_pylist(chunk, SCHEMA))
