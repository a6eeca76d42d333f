"""Settings, addresses and accounts: what every app stands on."""
