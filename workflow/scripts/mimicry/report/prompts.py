"""A prompt as a backend gets it, with each piece's part still known."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from mimicry.core.records import Part, PromptSet, Span, Spans, Turn
from mimicry.inference.batches import content

# Each turn's role and pieces. None stands for the test item's question.
LaidOut = list[tuple[str, list[Span | None]]]


class Form(NamedTuple):
    """What makes one model's prompts differ from another's."""

    chat: bool
    system_prompt: str | None = None


def prompt_forms(models: Iterable[Mapping[str, Any]]) -> dict[str, Form]:
    """Give each model's `Form` by its name, from the `models` of a resolved config."""
    return {model["name"]: Form(model["chat"], model.get("system_prompt")) for model in models}


def laid_out(prompt_set: PromptSet, form: Form) -> LaidOut:
    """Give a prompt as a list of (role, pieces) turns, so that the report can mark its parts.

    Each piece is a `Span`, which is some text with the part of the prompt that it belongs to, or
    None where the test question goes. For a base model there is a single turn, whose role is
    "text".

    Numbered placeholders are passed through the code that builds real prompts, and then replaced by
    the pieces. So what is shown cannot differ from what is sent.
    """
    pieces: list[tuple[Span | None, ...]] = []
    prompt_set = prompt_set.for_model(form.system_prompt)

    def slot(spans: tuple[Span | None, ...]) -> str:
        pieces.append(spans)
        return f"\0{len(pieces) - 1}\0"

    def text(words: str, part: Part = "template") -> str:
        return words and slot((Span(words, part),))

    def spans(own: Spans) -> Spans:
        return (Span(slot(own)),)

    def filled(turn: str) -> list[Span | None]:
        parts = enumerate(turn.split("\0"))
        return [s for i, p in parts if p for s in (pieces[int(p)] if i % 2 else [Span(p)])]

    outline = replace(
        prompt_set,
        instruction=text(prompt_set.instruction),
        system_prompt=text(prompt_set.system_prompt),
        definitions=text(prompt_set.definitions, "definition"),
        demonstrations=tuple(Turn(*map(spans, turn)) for turn in prompt_set.demonstrations),
    )
    sent = content(outline, slot((None,)), form.chat)
    if isinstance(sent, str):
        return [("text", filled(sent))]
    return [(turn["role"], filled(turn["content"])) for turn in sent]
