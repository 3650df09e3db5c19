"""Error-driven learning, exact for categorical data and compiled for noisy models."""
