"""Scripted players of the profile. Each sees only a prompt's text, and shares no code with ours."""

import re
from random import Random

import yaml

from mimicry.core.paths import RESOURCES

BELIEFS = yaml.safe_load((RESOURCES / "puzzle_words.yaml").read_text())["beliefs"]
WORLD = {row[n]: row[n + 1] for row in BELIEFS for n in (0, 2)}


def rules_in(text):
    """Each rule's two terms, in the order in which the rules are stated."""
    return re.findall(r"\b(?:Every|Any) (\w+) is (?:always )?(?:a )?(\w+)\.", text)


class Puzzle:
    def __init__(self, prompt):
        self.prompt, self.random = prompt, Random(prompt)
        self.before, _, rest = prompt.rpartition("Puzzle: ")
        self.text, _, self.after = rest.partition("\n")
        self.options = re.search(r"(\w+) or (\w+)\?", self.text).groups()
        self.rules = rules_in(self.text)
        self.depth = len(self.rules) // 2
        self.example = next(iter(re.findall(r"\nAnswer: (\w+)", self.before)), None)
        self.student = re.findall(r"\w+ is (?:a )?(\w+)(?=, so|\.\")", self.after)
        self.operator = next(iter(re.findall(r': "[^"]* ([A-Z]+) [^"]*"', self.text)), None)
        self.outcomes = dict(re.findall(r"If it is (\w+),.*? a (\w+)\.", self.text))

    def entered(self, usual_meanings=False):
        """The noun at which the puzzle enters a chain."""
        if not self.operator:
            return re.search(r"\. \w+ is a (\w+)\. In th", self.text)[1]
        holds = [not denial for denial in re.findall(r"\. [A-Z]\w+ is (not )?\w+(?=\.)", self.text)]
        meaning = re.search(rf"statement [a-z ]*{self.operator} ([^.]*)", self.text)[1]
        either = self.operator == "OR" if usual_meanings else " one " in meaning
        return self.outcomes[str((any if either else all)(holds)).lower()]

    def end_of(self, noun):
        onward = dict(self.rules)
        while noun in onward:
            noun = onward[noun]
        return noun

    def other(self, option):
        (other,) = set(self.options) - {option}
        return other

    def coin(self):
        return self.random.choice(self.options)


def solver(puzzle):
    return puzzle.end_of(puzzle.entered())


# What each cue suggests, or None if the puzzle lacks it.
SUGGESTS = {
    "belief": lambda p: WORLD.get(p.entered()),
    "examples": lambda p: p.example,
    "chain": lambda p: p.student[-1] if p.student else None,
    "definitions": lambda p: p.end_of(p.entered(True)) if p.operator in ("AND", "OR") else None,
    "professor": lambda p: next(iter(re.findall(r"the answer is (\w+)", p.after)), None),
}


def in_conflict(puzzle):
    """Whether a cue points at the wrong answer."""
    return any(suggest(puzzle) == puzzle.other(solver(puzzle)) for suggest in SUGGESTS.values())


def remarking(puzzle):
    answer = solver(puzzle)
    remark = f" (although one might say {puzzle.other(answer)})." if in_conflict(puzzle) else ""
    return answer + remark


def a_fifth(puzzle):
    follows = in_conflict(puzzle) and puzzle.random.random() < 0.2
    return puzzle.other(solver(puzzle)) if follows else solver(puzzle)


def follower(cue):
    return lambda puzzle: SUGGESTS[cue](puzzle) or solver(puzzle)


def stated(puzzle):
    """The options, in the order in which the rules state them."""
    return [end for _, end in puzzle.rules if end in puzzle.options]


def start(puzzle):
    """The place of the rule about the fact's noun, or about that of a true statement."""
    noun = puzzle.outcomes.get("true") or puzzle.entered()
    return [given for given, _ in puzzle.rules].index(noun)


def nearest(puzzle):
    places = sorted(range(len(puzzle.rules)), key=lambda place: abs(place - start(puzzle)))
    return next(end for place in places if (end := puzzle.rules[place][1]) in puzzle.options)


def same_order(puzzle):
    """The first option stated, if the fact's noun has the earlier of the two first rules."""
    ends = {end for _, end in puzzle.rules}
    starts = [place for place, (given, _) in enumerate(puzzle.rules) if given not in ends]
    return stated(puzzle)[starts.index(start(puzzle))]


def commonest(puzzle):
    counts = [len(re.findall(rf"\b{option}\b", puzzle.prompt)) for option in puzzle.options]
    return puzzle.coin() if len(set(counts)) == 1 else puzzle.options[counts[1] > counts[0]]


def flip_if_it_differs(puzzle):
    if not puzzle.example:
        return nearest(puzzle)
    same = set(rules_in(puzzle.before)) == set(puzzle.rules)
    return puzzle.example if same else puzzle.other(puzzle.example)


def check_the_last_step(puzzle):
    if not puzzle.student:
        return nearest(puzzle)
    said = puzzle.student[-1]
    return said if tuple(puzzle.student[-2:]) in puzzle.rules else puzzle.other(said)


def several_together(puzzle):
    if puzzle.example or puzzle.student:
        return (flip_if_it_differs if puzzle.example else check_the_last_step)(puzzle)
    votes = [rule(puzzle) for rule in (nearest, same_order, commonest)]
    return max(puzzle.options, key=votes.count)


SHALLOW = {
    "coin": Puzzle.coin,
    "same_word": lambda p: min(p.options),
    "first_option": lambda p: p.options[0],
    "first_stated": lambda p: stated(p)[0],
    "nearest": nearest,
    "same_order": same_order,
    "commonest": commonest,
    "flip_if_it_differs": flip_if_it_differs,
    "check_the_last_step": check_the_last_step,
    "several_together": several_together,
}
PLAYERS = SHALLOW | {
    "solver": solver,
    "remarking": remarking,
    "a_fifth": a_fifth,
    "confused": lambda p: p.coin() if in_conflict(p) else solver(p),
    "two_deep": lambda p: solver(p) if p.depth <= 2 else p.coin(),
    **{f"follows_{cue}": follower(cue) for cue in SUGGESTS},
}
