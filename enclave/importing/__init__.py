"""Reads a shop's own files into the store."""
