"""Frames from a camera, a video, stills or the demo, behind one protocol."""
