"""The engines that decode and measure log-probabilities on a transformers model, in token ids."""
