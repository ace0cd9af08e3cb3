"""Trains the finder and the segmenter. Needs the `train` extra; nothing else imports it."""
