"""Readers of proceedings, one for each format. `recognition` finds the one for a file."""
