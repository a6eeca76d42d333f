"""Settings, addresses, accounts and backups."""
