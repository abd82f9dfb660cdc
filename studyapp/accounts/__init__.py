"""Who is studying: guests, accounts, and their data."""
