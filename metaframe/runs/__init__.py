"""Carrying out long work: workers, stored progress, and the run folder."""
