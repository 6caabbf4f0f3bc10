"""The conventions of caret, scikit-learn and rms, as settings of calparity's own code."""
