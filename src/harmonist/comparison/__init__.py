"""Rival models, fitted on the same folds and scored on the same held-out data."""
