"""Measures the real server on loopback. docs/performance.md explains each figure."""
