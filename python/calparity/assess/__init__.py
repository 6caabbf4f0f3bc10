"""Tables, curves and metrics that say how well probabilities are calibrated."""
