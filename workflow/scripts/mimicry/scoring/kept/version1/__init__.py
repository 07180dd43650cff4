"""The converter of format version 1, which every release before 0.3.0 wrote.

No other code knows these layouts. There were three, and all call themselves version 1:

- The first recorded only the model's provenance, and its studies had `seeds` in place of draws.
- The second added the settings, the data cards, the stages and committed answers.
- The third added loops and the profile.

A study's `items.parquet` said nothing of itself, so its `provenance.json` describes it.
"""

from mimicry.scoring.kept.version1.origins import read_origins
from mimicry.scoring.kept.version1.rows import read_rows

READER = (read_origins, read_rows)
