"""Makes a `Batch` of a shop's own files. Start at `session`, which runs the folders in this order:

`read`, `columns`, `rows` (with `values`), `products`, `orders`.
"""
