"""What pages of earlier stages ask about releases."""
