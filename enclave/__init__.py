"""A shop's back-office where AI agents get answers, never rows, and every change waits for the operator."""
