"""Talking to the referee: orders, answers to its questions, and the roll call."""
