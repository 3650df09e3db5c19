"""Frozen, validated data: constraints, tableaux and ratings."""
