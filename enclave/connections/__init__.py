"""Talks to a shop's platform, and makes batches of what it reads. Nothing here writes to the store."""
