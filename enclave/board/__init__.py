"""Boards of cards."""
