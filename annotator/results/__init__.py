"""Releases, their downloads, and the dashboard."""
