"""Native tables over Arrow, for any number of rows."""

from enclave.ui.table.listing import Listing, Sort
from enclave.ui.table.model import Row, TableColumn
from enclave.ui.table.painting import TagColumn, TrendColumn
from enclave.ui.table.pane import DetailPane
from enclave.ui.table.widget import DataTable

__all__ = ["DataTable", "DetailPane", "Listing", "Row", "Sort", "TableColumn", "TagColumn", "TrendColumn"]
