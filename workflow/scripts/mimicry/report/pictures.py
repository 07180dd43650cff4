"""The figures that the report holds."""

import base64
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path, PurePath
from typing import NamedTuple

from PIL import Image

from mimicry.analysis.display import other_measure

# Each figure's title, and the table that it is drawn from.
_FIGURES = {
    "profile": ("Accuracy over depth", "profile"),
    "profile_sizes": ("The profile across sizes", "profile"),
    "summary": ("The claims at a glance", "claim_parts"),
    "beside_paper": ("Our effects beside the paper's", "beside_paper"),
    "figure2": ("Figure 2", "accuracy"),
    "figure3": ("Figure 3", "accuracy"),
    "figure4": ("Figure 4", "accuracy"),
    "swap": ("Exchanging AND and OR", "swap"),
    "likelihood": ("Log-probabilities", "differences"),
}
_SCREEN_DPI = 135


class Picture(NamedTuple):
    """One figure as the report embeds it, with its caption and its PNG in base64."""

    title: str
    table: str
    task: str  # Empty for the study's own figure.
    measure: str  # Empty if it shows the accuracy that the verdicts rest on.
    stem: str  # Its path from the report, without the suffix.
    caption: str
    width: int
    data: str


def pictures(figures: Mapping[str, Path]) -> Iterator[Picture]:
    """Yield a `Picture`, with a caption and a 128-colour PNG in base64, for each figure to embed.

    `figures` maps each PNG's path relative to the report to its file. The caption is read from the
    `.txt` file beside it. A figure is skipped if its caption is empty, which marks a placeholder,
    or if its pixels repeat an earlier one's.
    """
    seen = set()
    for name, path in figures.items():
        within, image = PurePath(name), Image.open(path)
        caption, pixels = path.with_suffix(".txt").read_text("utf-8"), image.tobytes()
        if caption and hash(pixels) not in seen:
            seen.add(hash(pixels))
            small, measure = BytesIO(), other_measure(within)
            image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(small, "PNG")
            title, table = _FIGURES[within.stem.removesuffix(f"_{measure}")]
            yield Picture(
                title=title,
                table=table,
                task=within.parent.name if len(within.parts) > 2 else "",
                measure=measure,
                stem=str(within.with_suffix("")),
                caption=caption,
                width=round(image.width * _SCREEN_DPI / image.info["dpi"][0]),
                data=base64.b64encode(small.getvalue()).decode(),
            )
