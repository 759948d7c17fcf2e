"""Search: the query language, the text that it reads, and finding the cards."""
