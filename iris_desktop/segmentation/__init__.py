"""Locate eyes, refine their circles, mask, track, unwrap and measure quality."""
