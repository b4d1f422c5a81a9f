"""Make the environments that the book and its notebooks run in, from the standard library alone."""
