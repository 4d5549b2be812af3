"""What the Purchasing view asks of Python."""

from enclave.ui.page.actions import Actions

actions = Actions("purchasing")
