"""The ways in for an agent. Each is a thin adapter over the one registry."""
