"""Tools that build the operator's board."""
