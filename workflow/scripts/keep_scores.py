from pathlib import Path

from job import logged, snakemake
from mimicry.scoring.kept.reading import read_file, read_folders
from mimicry.scoring.kept.writing import keep

with logged():
    items, running = Path(snakemake.input.replies), snakemake.params.running
    new = [kept for kept in read_file(items) if kept.origin.key[1] in running]
    # Scores that were kept already are passed on whole, however little of them the study shows.
    earlier = read_folders(snakemake.config.get("scores", ())).values()
    keep([*earlier, *new], items.parents[1] / "kept")
