"""Plain Python for text: characters, folding, tokens, likeness, highlighting and clause numbers."""
