"""Linkers that know one parliament well: its members, its government and its parties."""
