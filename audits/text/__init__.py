"""Plain Python for text: folding, tokens, clause numbers and likeness."""
