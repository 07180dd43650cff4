"""From scores to tables: the statistics, and the verdicts that rest on them."""
