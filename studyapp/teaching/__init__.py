"""For instructors: checking and editing content, cohorts, statistics and exports."""
