"""What each table holds and what each column is: by platform, by name, and by what the values prove."""
