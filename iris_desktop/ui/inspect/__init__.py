"""The engineer's workspace."""
