"""Tools that find what changed, and why."""
