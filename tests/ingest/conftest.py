from tests.importing.conftest import importer

__all__ = ["importer"]
