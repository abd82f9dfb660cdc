"""Studying with no connection: what a device downloads, and the answers that it sends back."""
