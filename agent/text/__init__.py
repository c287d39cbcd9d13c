"""Words, sentences, dates, numbers, similarity and addresses: one implementation of each."""
