"""Reading and writing files. Formats are recognised by content, never by extension."""
