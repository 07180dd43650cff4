"""The figure that sums up a study: each claim's effect and interval, beside the paper's."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mimicry.figures import canvas, marks
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import on_task
from mimicry.wording import say

_VERDICTS = {
    "supported": ("o", marks.BLUE),
    "contradicted": ("X", marks.ORANGE),
    "inconclusive": ("o", "white"),
}


def _draw(axes: Axes, y: int, part: Any) -> None:
    """Draw `part`, a row of claim_parts.csv, on `axes` at height `y`.

    It shows the range in which the claim holds, the confidence interval, the estimate with a marker
    for its verdict, and the paper's value if there is one.
    """
    possible = (-200, 200) if part.is_difference else (0, 100)
    low, high = np.clip([part.claimed_low, part.claimed_high], *possible)
    axes.barh(y, high - low, 0.7, low, color="0.89", linewidth=0, label="Where the claim holds")
    shape, colour = _VERDICTS[part.verdict]
    axes.plot(np.clip([part.low, part.high], -200, 200), [y, y], color=marks.INK, linewidth=0.9)
    keywords: dict[str, Any] = {
        "linestyle": "",
        "markeredgecolor": marks.INK,
        "markeredgewidth": 0.6,
    }
    axes.plot(part.estimate, y, marker=shape, color=colour, label=part.verdict.title(), **keywords)
    if pd.notna(part.paper):
        axes.plot(part.paper, y - 0.28, "v", color=marks.INK, ms=3, label="The paper", **keywords)
    if part.paper_suspect:
        place = (part.paper, y - 0.28)
        axes.annotate("?", place, (2, 0), textcoords="offset points", va="center", size="small")


def _controlled_notes(claim_parts: pd.DataFrame, style: FigureStyle) -> list[str]:
    """Give a caption's sentences on the claims that have a controlled form, if one is drawn.

    They explain its mark, and name the tasks on which such a claim has only the paper's contrast.
    They also name those on which replacing the text takes the answer off a demonstration's list.
    """
    tested = claim_parts[claim_parts.verdict != "untested"]
    rows = tested[tested.claim.isin(claim_parts.claim[claim_parts.controlled])]
    alone = rows.task[~rows.groupby(["task", "claim"]).controlled.transform("any")]
    facts = {"drawn": rows.controlled.any(), "alone": style.listed(alone)}
    facts["confounded"] = style.listed(rows.task[rows.confounded])
    return [say("captions.controlled", **facts)] if len(rows) else []


def summary_figure(
    claim_parts: pd.DataFrame, style: FigureStyle, task: str | None = None
) -> Drawing:
    """Give a captioned forest plot of the estimate and interval of each tested part of a claim.

    Each stands beside the paper's own effect, where that is known. `claim_parts` is
    claim_parts.csv, and with no `task` all tasks are shown. If nothing was tested, the result is a
    placeholder that says so.
    """
    every = on_task(claim_parts, task)
    parts = every[every.verdict != "untested"]
    if parts.empty:
        return canvas.absent("no claim could be tested. tables/claims.csv says why.", style)
    height = 0.55 + (len(parts) + parts.task.nunique()) * 1.7 * style.settings.font_size / 72
    figure, (axes,) = canvas.panels(1, style.settings.column_width, style, height)
    labels: list[str] = []
    headings = []
    for name, rows in parts.groupby("task", sort=False):
        headings.append(len(labels))
        labels.append(style.name(name))
        for part in rows.itertuples():
            _draw(axes, len(labels), part)
            size = "" if part.size == "all" else f" ({part.size})"
            signs = f"{' †' if part.controlled else ''}{' *' if part.each_model else ''}"
            labels.append(f"{part.claim}. {part.label}{size}{signs}")
    axes.axvline(0, color=marks.INK, linewidth=0.6)
    axes.set_yticks(range(len(labels)), labels)
    for index in headings:
        axes.get_yticklabels()[index].set_fontweight("bold")
    reach = parts[["low", "high", "estimate", "paper"]].clip(-100, 100)
    axes.set(
        xlim=(min(reach.min().min(), -10) - 4, max(reach.max().max(), 10) + 4),
        ylim=(len(labels) - 0.4, -0.5),
        xlabel="Difference in percentage points, or share in %",
    )
    axes.grid(axis="y", visible=False)
    untested = ", ".join(map(str, sorted(set(every.claim) - set(parts.claim[~parts.controlled]))))
    caption = [
        "The effect behind each claim that this study could test, by the claim's number.",
        "Lines are 95% intervals, widened for the number of claims tested on the task.",
        "A grey band shows where the claim holds. A line wholly inside or outside it is still "
        "inconclusive if something else could explain it, such as replies that ran out of tokens.",
        "A triangle marks the same comparison in the paper's Table 2, on its own models and items.",
        "A question mark flags a likely typing error there." if parts.paper_suspect.any() else "",
        "Small and large are sizes of model." if (parts["size"] != "all").any() else "",
        *_controlled_notes(every, style),
        "A star marks an average of models that clearly differ." if any(parts.each_model) else "",
        f"Claims not tested: {untested}." if untested else "",
    ]
    return canvas.finish(figure, caption, style)
