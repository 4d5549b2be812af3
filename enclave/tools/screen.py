"""Tools that move the operator's screen."""
