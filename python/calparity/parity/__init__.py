"""Runs the R twin, compares results, and explains why two results differ."""
