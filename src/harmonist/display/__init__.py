"""A neutral report, and one writer for each medium. Nothing here knows any linguistics."""
