"""The pages of releases and the dashboard."""
