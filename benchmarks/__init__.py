"""Times every function and command beside its fastest peer. Run `make bench`."""
