"""Readers of public question sets, which keep the questions whose program reaches the gold answer."""
