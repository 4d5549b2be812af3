"""Changes that wait for the operator."""
