"""Clients of outside services. Nothing here is called unless the user named the service or switched it on."""
