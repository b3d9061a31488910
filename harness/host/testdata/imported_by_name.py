"""Named only in a call of import_module."""
