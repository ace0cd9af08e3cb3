"""Enrolment, identification and liveness, free of Qt: timed frames and clock ticks in, states out."""
