"""Split prose into sentences."""

from pysbd import Segmenter

from mimicry.text.chains import Step

_SEGMENTER = Segmenter(language="en", clean=False)


def sentences(text: str) -> tuple[str, ...]:
    """Split English prose into sentences, with its white space normalised. If splitting would lose
    any text, it all stays as one.
    """
    text = " ".join(text.split())
    found = tuple(filter(None, map(str.strip, _SEGMENTER.segment(text))))
    # pysbd loses text around a few characters that it uses as its own placeholders.
    whole = "".join(found).replace(" ", "") == text.replace(" ", "")
    return found if whole else (text,)


def prose_chain(text: str) -> tuple[Step, ...]:
    """Return reasoning in prose as a tuple of `Step`s, one for each sentence, each with an empty
    marker and the sentence as its statement.

    A line break always ends a sentence. Between two sentences, it stays at the end of the first.
    """
    lines = [sentences(line) for line in text.split("\n") if line.strip()]
    ended = [(*line[:-1], f"{line[-1]}\n") for line in lines[:-1]] + lines[-1:]
    return tuple(Step("", sentence) for line in ended for sentence in line)
