"""From the bytes of a file to cells, one module a format."""
