"""The embedded page: its host, its bridge, and the actions behind each of its views."""
