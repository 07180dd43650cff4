"""The answer cue: the words that begin a reply's answer line."""

import re

ANSWER_CUE = "Answer:"


def answer_cue_pattern(answer_cue: str) -> str:
    """A task's own cue, at the start of a line or a sentence. Group 1 is any Markdown before it.

    Elsewhere it is no cue, for the words that a user chose may be common ones.
    """
    if answer_cue.endswith(":"):
        written = re.escape(answer_cue[:-1]) + "[*_ ]{0,4}[:：]"
    else:
        written = re.escape(answer_cue) + (r"(?!\w):?" if answer_cue[-1].isalnum() else "")
    return rf"(?:(?m:^)|(?<=[.!?] ))([ #*_]{{0,9}}?)(?i:{written})"


def with_default_answer_cue(text: str, answer_cue: str) -> str:
    """Write "Answer:" for a task's own cue, so that one set of rules reads every reply."""
    return (
        text
        if answer_cue == ANSWER_CUE
        else re.sub(answer_cue_pattern(answer_cue), rf"\1{ANSWER_CUE}", text)
    )
