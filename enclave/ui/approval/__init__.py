"""The native dialog that every change waits for."""
