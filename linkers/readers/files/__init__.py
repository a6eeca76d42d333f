"""What the readers of proceedings, registers, tables and links share."""
