"""The registry, and the tools grouped by subject."""
