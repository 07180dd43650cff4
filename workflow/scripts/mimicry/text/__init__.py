"""Read and write plain text: answer cues, think blocks, chains, words, sentences and markup."""
