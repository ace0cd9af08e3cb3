"""Searches many templates, and is the only place that decides who matches."""
