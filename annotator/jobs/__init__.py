"""The jobs of all apps together: listing, cancelling and resuming them, and the worker that does them."""
