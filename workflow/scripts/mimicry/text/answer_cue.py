"""The answer cue: the words that begin a reply's answer line."""

import re

ANSWER_CUE = "Answer:"


def answer_cue_pattern(answer_cue: str) -> str:
    """Return a regular expression, as a string, that matches a task's answer cue in any case at the
    start of a line or a sentence. The cue is the words that begin an answer line, such as
    "Answer:".

    Group 1 is any Markdown before it. It is not matched elsewhere, because the words that a user
    chose may be common ones.
    """
    if answer_cue.endswith(":"):
        written = re.escape(answer_cue[:-1]) + "[*_ ]{0,4}[:：]"
    else:
        written = re.escape(answer_cue) + (r"(?!\w):?" if answer_cue[-1].isalnum() else "")
    return rf"(?:(?m:^)|(?<=[.!?] ))([ #*_]{{0,9}}?)(?i:{written})"


def with_default_answer_cue(text: str, answer_cue: str) -> str:
    """Return a reply with `answer_cue`, the words that begin this task's answer line, rewritten as
    "Answer:" wherever they begin a line or a sentence, so that one set of scoring rules can read
    every reply.
    """
    return (
        text
        if answer_cue == ANSWER_CUE
        else re.sub(answer_cue_pattern(answer_cue), rf"\1{ANSWER_CUE}", text)
    )
