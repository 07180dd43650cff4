"""Stage 3 of a study, which gets a model's replies to the prompts. Only it imports torch."""
