"""Learns a knowledge base's models from gold."""
