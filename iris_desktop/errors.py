"""The one base class of errors that a user can act on."""


class IrisError(Exception):
    """Its message names the cause in plain words and is safe to show and to log."""
