"""Content files in, one immutable and checked catalog out."""

LANGUAGES = ("en", "fr")
