"""Stage 2: from examples to the prompts of every prompt set."""
