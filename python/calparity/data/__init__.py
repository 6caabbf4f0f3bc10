"""Checks input once, reduces rows to score counts, and reads and writes files."""
