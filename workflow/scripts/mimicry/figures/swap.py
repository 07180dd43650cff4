"""The exchange rate under each swap of the definitions."""

import pandas as pd

from mimicry.figures import canvas
from mimicry.figures.bars import grouped_bars
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import settings


def swap_figure(swap: pd.DataFrame, style: FigureStyle, task: str | None = None) -> Drawing:
    """Draw the share of replies that exchange AND and OR under each swap of the definitions, as
    bars.
    """
    rows = swap[
        (swap.n_kept > 0) & (swap.kind != "connectives") & (swap.task == (task or swap.task))
    ]
    if rows.empty:
        why = "this needs a swap and `define_original` on entailment, and a kept connective."
        return canvas.absent(why, style)
    caption = [
        f"The share of replies that exchange AND and OR, on {settings(rows, style)}.",
        "Only items on which the model kept that word under the original definitions count.",
        "Error bars are 95% intervals.",
    ]
    rows = rows.assign(low=rows.exchange_low, high=rows.exchange_high)
    return canvas.finish(grouped_bars(rows, "exchange_rate", "Replies (%)", style), caption, style)
