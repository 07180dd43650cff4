from pathlib import Path

from job import logged, snakemake
from mimicry.analysis.frames import read_csv
from mimicry.figures.canvas import FigureStyle, save
from mimicry.figures.profile import profile_figure, sizes_figure

with logged():
    profile, style = read_csv(snakemake.input.profile), FigureStyle.of(**snakemake.params.look)
    side_by_side, sizes = profile_figure(profile, style), sizes_figure(profile, style)
    # To restyle one of these alone, change its `figure` here. It is Matplotlib's.
    save(side_by_side, Path(snakemake.output.side_by_side[0]))
    save(sizes, Path(snakemake.output.sizes[0]))
