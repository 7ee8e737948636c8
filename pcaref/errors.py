"""What pcaref raises. Each message names the place, the cause and the cure."""


class PcarefError(ValueError):
    """The base of every error that pcaref raises on purpose."""


class InputError(PcarefError):
    """The data or an option cannot be used as given."""


class LimitError(InputError):
    """The input is past one of the limits in `pcaref.limits`."""


class FloatOverflowError(PcarefError, OverflowError):
    """The true result is too large for a float."""


class ConvergenceError(PcarefError, ArithmeticError):
    """An iterative solver ran out of steps."""


class UnavailableError(PcarefError, AttributeError):
    """The result needs something that the estimator was not given, such as the mean."""


class NotFittedError(UnavailableError):
    """The estimator was used before `fit`."""
