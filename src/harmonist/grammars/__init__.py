"""Grammars: what each predicts, how one converts to another, and how they are stored."""
