"""The options for an item, and the verdict on a choice. No request, database or clock."""
