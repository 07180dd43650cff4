from job import logged, snakemake
from mimicry.analysis.frames import read_csv
from mimicry.figures.canvas import FigureStyle, save, wanted
from mimicry.figures.family import family_figure

with logged():
    accuracy, family = read_csv(snakemake.input.accuracy), snakemake.params.family
    style = FigureStyle.of(**snakemake.params.look)
    for task, path in wanted(snakemake.output):
        drawing = family_figure(accuracy, family, style.for_file(path), task)
        # To restyle this figure alone, change `drawing.figure` here. It is Matplotlib's.
        save(drawing, path)
