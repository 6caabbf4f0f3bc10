"""Calibrators, their comparison and their file."""
