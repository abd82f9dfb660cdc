"""Asking items and recording answers."""
