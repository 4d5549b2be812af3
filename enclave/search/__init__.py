"""A catalogue search that asks rather than guesses."""
