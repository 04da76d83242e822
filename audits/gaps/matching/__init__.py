"""For each clause of a standard, the passages of the firm's own documents that may answer it."""
