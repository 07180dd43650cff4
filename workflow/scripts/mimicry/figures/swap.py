"""The exchange rate under each swap of the definitions."""

import pandas as pd

from mimicry.figures import canvas
from mimicry.figures.bars import grouped_bars
from mimicry.figures.canvas import Drawing, FigureStyle
from mimicry.figures.selection import on_task, settings


def swap_figure(swap: pd.DataFrame, style: FigureStyle, task: str | None = None) -> Drawing:
    """Give a captioned bar chart of how often replies exchange AND and OR.

    There is a bar for each model and each condition that swaps the words' definitions. `swap` is
    swap.csv, and with no `task` all tasks are shown. Only items on which the model kept the word
    under the original definitions count, and `connectives` tasks are left out. If nothing remains,
    the result is a placeholder that says so.
    """
    rows = on_task(swap[(swap.n_kept > 0) & (swap.kind != "connectives")], task)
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
