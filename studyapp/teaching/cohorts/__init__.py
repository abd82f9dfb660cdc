"""Cohorts, their assignments and their dashboards."""
