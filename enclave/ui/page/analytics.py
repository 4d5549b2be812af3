"""What the Analytics view asks of Python."""

from enclave.ui.page.actions import Actions

actions = Actions("analytics")
