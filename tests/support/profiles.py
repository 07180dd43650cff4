"""Play the profile in memory, or behind a server."""

from contextlib import contextmanager
from functools import cache

import pyarrow as pa

from mimicry.analysis.frames import as_frame
from mimicry.core.records import plain
from mimicry.core.replies import Reply, Result
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.scoring.schema import SCHEMA
from mimicry.settings.profile import ProfileTask
from support.building import score_rows
from support.faulty_server import choice, faulty_server
from support.puzzle_players import PLAYERS, Puzzle

PROBE = 16  # The budget of the requests that test whether a server reads a whole prompt.


@cache
def prompt_sets_of(**keys):
    return [
        each for each in profile_prompt_sets(ProfileTask(**keys)) if each.key.condition == "at_once"
    ]


def items_of(**keys):
    return [item for prompt_set in prompt_sets_of(**keys) for item in prompt_set.items]


def played(reply, chosen=None, model="m", **keys):
    """The scores of a player, which is a function from a puzzle to a text or a `Reply`."""

    def result(prompt_set, item):
        said = reply(Puzzle(plain(item.question)))
        said = Reply(said, "end") if isinstance(said, str) else said
        return Result(prompt_set.key, item.example.id, said, chosen)

    prompt_sets = prompt_sets_of(**keys)
    results = (result(prompt_set, item) for prompt_set in prompt_sets for item in prompt_set.items)
    rows = list(score_rows(model, prompt_sets, results))
    return as_frame(pa.Table.from_pylist(rows, SCHEMA)).assign(family="F", billions=1)


@contextmanager
def players_server():
    """A server whose models are the scripted players."""

    def play(number):
        request = server.requests[number - 1]
        prompt = request["messages"][-1]["content"]
        usage = {"prompt_tokens": len(str(request["messages"])), "completion_tokens": 20}
        if request["max_tokens"] == PROBE:
            return 200, choice("So", usage=usage)
        text = PLAYERS[request["model"]](Puzzle(prompt))
        if "step by step" in prompt:
            text = f"Let me see.\nAnswer: {text}"
        else:
            usage["completion_tokens"] = 1
        return 200, choice(text, usage=usage, model=request["model"])

    with faulty_server(play) as server:
        yield server
