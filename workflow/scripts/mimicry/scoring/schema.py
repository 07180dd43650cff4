"""The columns of a table of replies and their scores. docs/outputs.md says what each holds."""

import pyarrow as pa

from mimicry.kinds import Kind
from mimicry.scoring.measures import MEASURES

_COLUMNS = {
    pa.string(): "task kind model family dtype condition item group prompt_digest reply answer "
    "expected reason committed stop finish_reason note cue arm puzzle scorer record",
    pa.int64(): "seed shots prompt_tokens reply_tokens scene twin wording depth",
    pa.bool_(): "correct correct_committed unanswered undecided truncated looped names_option "
    "format_described reasoned",
    pa.float64(): "billions option_share",
    pa.list_(pa.float64()): "option_logprobs",
    pa.list_(pa.string()): "demonstration_ids donor_ids",
}
SCHEMA = pa.schema(
    [(name, dtype) for dtype, names in _COLUMNS.items() for name in names.split()]
    + [(name, dtype) for name, (dtype, _) in MEASURES.items()]
)


def prompt_facts(kind: Kind, instruction: str, answer_line: bool) -> dict[str, bool]:
    """Return a dict of two flags about a prompt, which bear on claims 4, 6 and 9.

    `names_option` says whether an answer line quotes an option's text. `format_described` says
    whether the instruction describes the format of a reply.
    """
    return {
        "names_option": answer_line and kind.answer_type == "option",
        "format_described": not kind.missing_format(instruction, answer_line),
    }
