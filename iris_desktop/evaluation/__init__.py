"""Data set layouts, protocols, metrics and reports."""
