"""What all figures share: their size, their font, the legend, and the files that they go to."""

import logging
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple, Self

import seaborn as sns
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mimicry.analysis.display import OTHER_MEASURES, Display, other_measure
from mimicry.core.errors import StudyError
from mimicry.core.files import atomic, write_text
from mimicry.settings.study import FigureSettings
from mimicry.text.markup import latex, latex_label

log = logging.getLogger(__name__)

MOST_HEIGHT = 7  # Inches. It leaves a page room for the caption.


@dataclass(frozen=True)
class FigureStyle(Display):
    """How a study's figures look: their names, measure, font, widths and order of models."""

    settings: FigureSettings = field(default_factory=FigureSettings)
    steps: Mapping[str, int] = field(default_factory=dict)  # Of the models that are checkpoints.
    generations: Mapping[str, str] = field(default_factory=dict)  # Of the models that name theirs.
    strict: bool = False  # Whether a cell that lacks the measure is left out.

    @classmethod
    def of(
        cls,
        names: Mapping[str, str],
        measure: str,
        steps: Any = (),
        generations: Any = (),
        **settings: Any,
    ) -> Self:
        """Build a style from the plain values that a Snakemake rule passes as parameters.

        `names` maps keys to the names that readers see, and `measure` is the accuracy to show.
        `steps` and `generations` map models' names to their training steps and releases. Further
        keywords are keys of the config's `figures`.
        """
        return cls(names, measure, FigureSettings(**settings), dict(steps), dict(generations))

    def for_file(self, path: Path) -> Self:
        """Give the style in which to draw the figure at `path`.

        If the file's stem ends in `_committed` or `_written`, that is a copy with that accuracy as
        its `measure` and with `strict` set. Otherwise it is this style itself.
        """
        other = other_measure(path)
        return replace(self, measure=OTHER_MEASURES[other], strict=True) if other else self

    def inches(self, characters: int) -> float:
        """Give the approximate width in inches of so many characters, in the figures' font size."""
        return 0.58 * characters * self.settings.font_size / 72


class Drawing(NamedTuple):
    """A finished figure, with its caption."""

    figure: Figure
    caption: str
    wide: bool  # Whether it spans both columns of a page.
    absent: bool = False  # Whether it only says why there is nothing to draw.


def _set_theme(settings: FigureSettings) -> None:
    """Set Matplotlib's global fonts and grid, for all later figures.

    Raises `StudyError` if the font is not installed.
    """
    if settings.font not in font_manager.get_font_names():
        raise StudyError(
            f'config.figures.font: "{settings.font}" is not installed. DejaVu Sans, DejaVu Serif '
            "and STIXGeneral always are."
        )
    sizes = ("font.size", "axes.titlesize", "axes.labelsize", "legend.fontsize")
    parameters = {
        **dict.fromkeys((*sizes, "xtick.labelsize", "ytick.labelsize"), settings.font_size),
        **dict.fromkeys(("xtick.major.pad", "ytick.major.pad"), 0),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
        "grid.color": "0.92",
        "hatch.linewidth": 0.5,
        "text.parse_math": False,  # Names are text, never mathematics.
        "pdf.fonttype": 42,  # Embedded TrueType fonts pass publishers' checks.
    }
    sns.set_theme("paper", "whitegrid", "colorblind", settings.font, rc=parameters)


def blank(width: float, height: float, style: FigureStyle) -> Figure:
    """Give a Matplotlib figure with no axes, for panels that need `width` and `height` inches.

    It is one text column wide if the panels fit in that, and otherwise a page wide. It is at most 7
    inches high. This also sets Matplotlib's global theme, and raises `StudyError` if the style's
    font is not installed.
    """
    _set_theme(settings := style.settings)
    whole = settings.column_width if width + 0.5 <= settings.column_width else settings.page_width
    return Figure((whole, min(height, MOST_HEIGHT)), layout="constrained")


def panels(
    count: int, width: float, style: FigureStyle, height: float = 1.7, sharey: bool = True
) -> tuple[Figure, list[Axes]]:
    """Give an empty Matplotlib figure, and a list of its `count` axes, row by row.

    `width` is the least that one panel needs and `height` that of a row of them, both in inches.
    The panels go on to further rows if they do not fit side by side on a page.
    """
    rows = ceil(count / max(1, int((style.settings.page_width - 0.5) // width)))
    figure = blank(count * width, height * rows, style)
    grid = list(figure.subplots(rows, ceil(count / rows), sharey=sharey, squeeze=False).flat)
    for unused in grid[count:]:
        unused.remove()
    return figure, grid[:count]


def label_rows(grid: Iterable[Axes], label: str) -> None:
    """Label the vertical axis of the leftmost panel in each row."""
    for axes in grid:
        if (place := axes.get_subplotspec()) and place.is_first_col():
            axes.set_ylabel(label)


def _add_legend(figure: Figure, entries: Mapping[str, Artist]) -> int:
    """Put a legend under the panels in the fewest rows that fit, and give that number of rows."""
    for rows in range(1, len(entries) + 1):
        figure.legends.clear()
        legend = figure.legend(
            entries.values(),
            entries,
            loc="outside lower center",
            ncols=ceil(len(entries) / rows),
            frameon=False,
            columnspacing=1,
            handlelength=1.7,
            handletextpad=0.5,
        )
        if legend.get_window_extent().width <= 0.97 * figure.bbox.width:
            break
    return rows


def finish(figure: Figure, caption: Iterable[str], style: FigureStyle) -> Drawing:
    """Add one legend under all of a figure's panels, and return it with its caption as a `Drawing`.

    The figure is changed in place, and grows taller to fit the legend. It gets none if nothing in
    it has a label. `caption` holds sentences, which are joined without those that are empty or
    repeated.
    """
    entries = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    width, height = figure.get_size_inches()
    if entries:
        rows = _add_legend(figure, entries)
        figure.set_figheight(height + (1.5 * rows + 1) * style.settings.font_size / 72)
    text = " ".join(dict.fromkeys(filter(None, caption)))
    return Drawing(figure, text, wide=width > style.settings.column_width)


def absent(why: str, style: FigureStyle) -> Drawing:
    """Give a placeholder `Drawing`, marked as `absent`, which only says `why` it is empty."""
    figure, (axes,) = panels(1, 1, style, height=0.9)
    axes.set_axis_off()
    across = int(0.9 * figure.get_figwidth() / style.inches(1))
    text = f"Nothing to draw: {why}"
    axes.text(0.5, 0.5, textwrap.fill(text, across), ha="center", va="center")
    return finish(figure, [text], style)._replace(absent=True)


def wanted(outputs: Iterable[str]) -> Iterator[tuple[str | None, Path]]:
    """Yield a (task, path) pair for each PDF among the paths in `outputs`.

    The task is the folder's name for a file in `figures/tasks/<task>/`, and otherwise None. If
    there is no PDF, the user is warned that the figure which they asked for is not drawn.
    """
    if not (pdfs := [path for path in map(Path, outputs) if path.suffix == ".pdf"]):
        log.warning("A figure is not drawn, as the study ran nothing for it. See docs/outputs.md.")
    for path in pdfs:
        yield path.parent.name if path.parts[-4:-2] == ("figures", "tasks") else None, path


def save(drawing: Drawing, pdf: Path) -> None:
    """Write a figure to `pdf`, and beside it a `.png`, a `.txt` and a `.tex` file of the same name.

    The `.txt` holds the caption, and is empty for a placeholder. The `.tex` is a LaTeX figure
    environment with the PDF and the caption.
    """
    with atomic(pdf) as scratch:
        # With no date in it, the same numbers give the same file.
        drawing.figure.savefig(scratch, metadata={"CreationDate": None})
    drawing.figure.set_layout_engine("none")  # It is laid out now, and that takes a while.
    with atomic(pdf.with_suffix(".png")) as scratch:
        drawing.figure.savefig(scratch, dpi=220)
    write_text(pdf.with_suffix(".txt"), "" if drawing.absent else drawing.caption)
    within = pdf.parts[-4 if pdf.parts[-4:-2] == ("figures", "tasks") else -2 :]
    environment = "figure*" if drawing.wide else "figure"
    write_text(
        pdf.with_suffix(".tex"),
        "% Needs \\usepackage{graphicx}.\n"
        f"\\begin{{{environment}}}[tp]\n"
        f"\\includegraphics[width=\\linewidth]{{{'/'.join(within)}}}\n"
        f"\\caption{{{latex(drawing.caption)}}}\n"
        f"\\label{{fig:{latex_label(pdf)}}}\n"
        f"\\end{{{environment}}}\n",
    )
