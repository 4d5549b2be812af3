"""What every layer may use: errors, events, the clock, formats and the user's folder."""
