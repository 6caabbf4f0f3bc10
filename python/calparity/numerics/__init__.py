"""Arithmetic that gives the same bits everywhere: IEEE 754 operations in a fixed order."""
