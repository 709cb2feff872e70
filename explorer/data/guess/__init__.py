"""First guesses about a table that has been read: what to predict, and what to leave out."""
