"""What a cell says: dates, numbers, currencies and statuses, as people write them."""
