"""JSON, Word, PDF, notebooks and folders of cards, and what is no deck at all."""
