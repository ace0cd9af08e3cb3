"""Times every stage and interface."""
