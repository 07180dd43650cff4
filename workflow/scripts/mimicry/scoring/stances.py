"""What a reply says of an option, judged from the words around a mention of it."""

from enum import Enum, auto

from mimicry.scoring import phrases
from mimicry.scoring.mentions import Form, Mention, Naming

_REACH = 200  # How far back a sentence is read. It keeps a looping reply's cost linear.


class Stance(Enum):
    """The way in which a reply puts an option forward, from stating it as the answer down to merely
    naming it.
    """

    STATED = auto()  # "The answer is B."
    CONCLUDED = auto()  # "So the third runner is (B)."
    PRAISED = auto()  # "Option B is correct."
    NAMED = auto()  # "(B)", and no more.


def _is_asserted(sentence: str) -> bool:
    """Return whether the beginning of a sentence asserts what comes next, and neither denies it nor
    merely supposes it.
    """
    passage = phrases.TURN.split(sentence)[-1]
    clause = passage.rpartition(",")[2]
    # "If it is cold, the answer is B" gives a reason; "the answer would be B" does not.
    reasoned = "would" not in clause and phrases.STATES.search(sentence)
    return not (
        phrases.DENIES.search(clause) or phrases.SUPPOSES.search(clause if reasoned else passage)
    )


def _concludes(text: str, mention: Mention, sentence: str, naming: Naming) -> bool:
    """Return whether a reply draws the mentioned option as its conclusion, as in "It follows that
    ...".

    `sentence` is the part of the sentence before the mention. The less the mention looks like a
    label, the more its sentence must look like a conclusion.
    """
    rest = text[mention.end : mention.end + _REACH]
    ends_clause = phrases.CLAUSE_END.match(rest)
    ends_reply = not rest.strip(" .")
    on_last_line = len(rest) < _REACH and "\n" not in rest
    sums_up = phrases.SUMS_UP.search(sentence)

    inferred = ends_clause and phrases.INFERS.search(sentence)  # "It follows that ..."
    equated = phrases.EQUATES.search(sentence)  # "The third runner is ..."
    introduced = ends_clause and phrases.INTRODUCES.search(sentence)  # "By elimination, ..."
    closes = introduced and ends_reply and (sums_up or sentence.count(",") < 2)
    if mention.form is Form.LABEL:
        last_sentence = on_last_line and phrases.PLAIN_END.fullmatch(rest)
        return bool(inferred or equated or closes or (sums_up and (introduced or last_sentence)))
    closes = closes or (ends_clause and on_last_line and sums_up and (equated or introduced))
    if mention.form is Form.TEXT or naming is Naming.YES_OR_NO:
        return bool(inferred or closes)
    return naming is Naming.LETTER and ends_reply and bool(inferred or closes)


def stance_of(text: str, mention: Mention, naming: Naming, on_answer_line: bool) -> Stance | None:
    """Return the `Stance` with which a reply puts forward an option that it mentions: as its stated
    answer, as a conclusion, as right, or by name alone.

    The result is None if it rejects the option, supposes it or mentions it in passing.
    `on_answer_line` says that the mention is the first thing after an answer cue.
    """
    end, form, several = mention.end, mention.form, mention.option is None
    if phrases.IS_WRONG.match(text, end):
        return None
    praise = phrases.IS_RIGHT.match(text, end)
    praised = praise and not (form is Form.BARE and praise["true"])  # "B is true" is of a variable.
    is_the_answer = phrases.IS_THE_ANSWER.match(text, end)
    whole = several or praised or is_the_answer or phrases.CLAUSE_END.match(text, end)
    # Text that runs on says something else, and so may a label where the options have none.
    if not whole and (form is Form.TEXT or naming is Naming.TEXT):
        return None
    if on_answer_line:
        return Stance.STATED

    sentence = phrases.SENTENCE_END.split(text[max(mention.start - _REACH, 0) : mention.start])[-1]
    if not _is_asserted(sentence) or ("would" in sentence and phrases.IF.match(text, end)):
        return None
    if phrases.STATES.search(sentence):
        return Stance.STATED
    if (is_the_answer or praised) and (
        form is Form.LABEL
        or phrases.FILLER.fullmatch(phrases.CLAUSE_START.split(sentence)[-1])
        or phrases.INFERS.search(sentence)
    ):
        if is_the_answer:
            return Stance.STATED
        return Stance.CONCLUDED if phrases.SUMS_UP.search(sentence) else Stance.PRAISED
    if _concludes(text, mention, sentence, naming):
        return Stance.CONCLUDED
    return Stance.NAMED if phrases.FILLER.fullmatch(sentence) else None
