"""The commands of `run.py`, one to a file."""
