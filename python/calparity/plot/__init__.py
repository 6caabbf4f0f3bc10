"""Draws the public tables; computes nothing."""
