"""The native dialogs and notices of the Analytics view."""
