"""Failures that a user can act on. Each message gives the cause, then the cure."""


class ReadworthyError(Exception):
    """The command line prints these without a traceback; the API answers with `status`."""

    status = 400


class NotFoundError(ReadworthyError):
    """No such thing, or none that the caller may see."""

    status = 404


class ConflictError(ReadworthyError):
    """The request is well formed but does not fit what is stored."""

    status = 409


class UnavailableError(ReadworthyError):
    """Nothing was changed, and the same request may work later."""

    status = 503
