"""Stored debates and registers, and the runs of linkers over them."""
