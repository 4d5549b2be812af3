"""From rows of text to rows of typed fields, without those that are no data."""
