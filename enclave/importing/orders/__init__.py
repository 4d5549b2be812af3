"""From order files to order lines and customers."""
