"""How much one import may hold. Each is checked before the work that it guards."""

FILES = 2_000
FILE_BYTES = 50 * 10**9
COLUMNS = 1_000
CELL_CHARACTERS = 1_000_000
# A zip or a workbook that unpacks to more than both of these is refused as a zip bomb.
UNPACKED_RATIO = 200
UNPACKED_ALWAYS_FINE = 50 * 10**6
# A sheet, JSON and a catalogue are held in memory, unlike orders and customers in CSV or Parquet.
WORKBOOK_UNPACKED_BYTES = 2 * 10**9
SHEET_CELLS = 50 * 10**6
JSON_BYTES = 200 * 10**6
CATALOGUE_ROWS = 1_000_000
BAD_ROWS = 100_000
