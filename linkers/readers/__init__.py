"""Readers of proceedings, registers, name tables and NIF."""
