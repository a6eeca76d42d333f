"""The HTTP API, which offers scripts what the pages offer."""
