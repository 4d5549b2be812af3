"""From product files and price lists to products, stock counts and offers."""
