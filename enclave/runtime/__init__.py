"""What keeps an open shop running: the event loop, the local link and its holder, and imports into it."""
