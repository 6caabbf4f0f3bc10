"""Costs and net benefit of acting on a threshold."""
