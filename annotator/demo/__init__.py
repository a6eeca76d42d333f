"""An invented parliament for newcomers to try everything on."""
