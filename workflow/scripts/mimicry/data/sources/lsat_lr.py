"""AGIEval's LSAT logical reasoning questions."""

import hashlib
import json

import yaml

from mimicry.core.files import checksums
from mimicry.core.records import Card, Example, Pool
from mimicry.core.seeding import digest
from mimicry.data.catalog import Request
from mimicry.settings import Task
from mimicry.text.chains import Step


def load(request: Request[Task]) -> Pool:
    """Return a `Pool` of AGIEval's LSAT logical reasoning questions, with its data card. Those for
    which we ship a rationale are the demonstrations, and the rest are the test items.
    """
    data, rationales_file = request.files
    rationales = yaml.safe_load(rationales_file.read_bytes())
    examples = []
    for row in map(json.loads, data.read_bytes().splitlines()):
        published = "\n".join([row["passage"], row["question"], *row["options"]])
        rationale = rationales.get(hashlib.sha256(published.encode()).hexdigest()[:16], ())
        examples.append(
            Example(
                given=(row["passage"].strip(),),
                question=row["question"].strip(),
                options=tuple(option[len("(A)") :].strip() for option in row["options"]),
                answer=row["label"],
                chain=tuple(Step("", sentence) for sentence in rationale),
                group=digest(row["passage"])[:16],
            )
        )
    card = Card(
        title="AGIEval LSAT-LR",
        origin="github.com/ruixiangcui/AGIEval, data/v1/lsat-lr.jsonl",
        licence="MIT",
        credit="AGIEval, Zhong et al. 2023; LSAT data from Zhong et al. 2021 and Wang et al. 2022",
        checksums=checksums([data]),
        notes=["The demonstrations' rationales are model-written. Their items are never tested."],
    )
    test = [example for example in examples if not example.chain]
    return Pool(test, [example for example in examples if example.chain], card)
