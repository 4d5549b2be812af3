"""What an agent may see, and the record of what it saw."""
