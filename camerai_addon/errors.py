"""The one error that users see."""


class CameraiError(Exception):
    """Bad input. The message is one line that names the cause, and nothing was changed."""
