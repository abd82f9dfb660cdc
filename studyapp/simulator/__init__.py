"""The retry-storm simulator."""
