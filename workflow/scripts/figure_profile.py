from pathlib import Path

from job import logged, snakemake
from mimicry.analysis.frames import read_csv
from mimicry.figures.canvas import FigureStyle, save
from mimicry.figures.profile import profile_figure, sizes_figure

with logged():
    profile, style = read_csv(snakemake.input.profile), FigureStyle.of(**snakemake.params.look)
    over_depth, sizes = profile_figure(profile, style), sizes_figure(profile, style)
    # To restyle one of these alone, change its `figure` here. It is Matplotlib's.
    save(over_depth, Path(snakemake.output.over_depth[0]))
    save(sizes, Path(snakemake.output.sizes[0]))
