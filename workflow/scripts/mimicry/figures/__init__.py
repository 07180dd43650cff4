"""From tables to figures and their captions."""
