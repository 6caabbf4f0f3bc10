"""Python against R, and both against outside references. A missing R fails these tests."""
