def row_id(text: str) -> int | None:
    """The primary key that a parameter names, if it could be one."""
    return int(text) if text.isdecimal() and len(text) <= 18 else None  # More overflows a bigint.
