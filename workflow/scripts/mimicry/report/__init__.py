"""The report, Table 2 and the methods paragraph, laid out from a study's tables."""
