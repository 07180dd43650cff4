from job import logged, snakemake
from mimicry.analysis.frames import read_csv
from mimicry.figures.canvas import FigureStyle, save, wanted
from mimicry.figures.likelihood import likelihood_figure

with logged():
    differences, accuracy = map(read_csv, (snakemake.input.differences, snakemake.input.accuracy))
    for task, path in wanted(snakemake.output):
        drawing = likelihood_figure(
            differences, accuracy, FigureStyle.of(**snakemake.params.look), task
        )
        # To restyle this figure alone, change `drawing.figure` here. It is Matplotlib's.
        save(drawing, path)
