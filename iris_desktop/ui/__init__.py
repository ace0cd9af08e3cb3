"""The window. It shows states and passes on commands; only this package imports Qt."""
