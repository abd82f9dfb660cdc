"""Pages to read: the home page, the tables, the lessons and the search."""
