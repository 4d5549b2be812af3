"""Connecting a shop, keeping it in step, and sending changes to it."""
