"""Any XML, read by a TOML file of XPaths. The shipped mappings are in this folder. See docs/mappings.md."""
