"""The pages of debates, registers and systems."""
