"""How a claim on the paper's contrast compares with its controlled form, which keeps the options.

Two verdicts can differ by luck, so the difference between the two contrasts has a test of its own.
"""

from collections.abc import Iterator
from dataclasses import replace

from mimicry.analysis.claims.claim import BANDS, Claim, Side
from mimicry.analysis.claims.evidence import Evidence, Finding, Findings, gather, judge, verdict_of
from mimicry.analysis.claims.screens import Screen
from mimicry.analysis.stats.intervals import ALPHA
from mimicry.settings import ClaimSettings
from mimicry.wording import say


def _gap(papers: Finding, controlled: Finding, settings: ClaimSettings) -> Finding | None:
    """Test accuracy with only the premises replaced, minus accuracy with the whole text replaced.

    The text is in-domain, as the premises are, unless only out-of-domain text ran. The test is
    paired, on the models that count in both contrasts, and has the corrected level of the claim's
    own interval. The result is None if no model does.
    """
    whole, half = papers.evidence, controlled.evidence
    models = [model for model in whole.contrast.models if model in half.contrast.models]
    ran = (whole.grid.columns[index] for index in whole.contrast.weights)
    in_domain = any(cell.condition == "text_in" and cell.model in models for cell in ran)
    text = Side(("text_in" if in_domain else "text_out",))
    part = replace(whole.part, side=Side(("premises_in",)), minus=text, band=BANDS["higher"])
    found = gather(whole.grid, part, settings.model_copy(update={"models": models}), Screen())
    if not models or not isinstance(found, Evidence):
        return None
    (finding,) = judge([replace(found, penalty=ALPHA / papers.alpha)])
    return finding if isinstance(finding, Finding) else None


def both_contrasts(claim: Claim, findings: Findings, settings: ClaimSettings) -> Iterator[str]:
    """Yield sentences that set a claim's verdict beside that of its controlled form.

    There are none unless the paper's contrast was tested. They say if the verdicts differ, and
    whether the contrasts themselves are shown to. Where replacing the text takes the answer off a
    demonstration's list and supports the claim alone, they say that this could explain it.
    """
    if not (controlled := claim.controlled):
        return
    tested = [found for part in claim.parts if isinstance(found := findings[part], Finding)]
    papers, ours = (
        form.verdict([verdict_of(findings[part]) for part in form.parts])
        for form in (claim, controlled)
    )
    if tested:
        confounded = tested[0].evidence.grid.names_option
        yield say("claims.contrasts.verdicts", papers=papers, ours=ours, confounded=confounded)
    for parts in zip(claim.parts, controlled.parts, strict=True):
        whole, half = (findings[part] for part in parts)
        if not (isinstance(whole, Finding) and isinstance(half, Finding)):
            continue
        if whole.evidence.contrast.models != half.evidence.contrast.models:
            yield say("claims.contrasts.other_models")
        if gap := _gap(whole, half, settings):
            yield say(
                "claims.contrasts.gap",
                part=gap.evidence.part,
                in_domain=gap.evidence.part.minus == Side(("text_in",)),
                score=gap.evidence.contrast.score,
                estimate=100 * gap.evidence.estimate.mean,
                **gap.interval._asdict(),
                differ=gap.verdict != "inconclusive",
                withheld=gap.withheld,
            )
