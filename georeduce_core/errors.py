"""The errors that a user can cause or meet. Each message is one sentence or a few, fit to show as it is."""


class GeoreduceError(Exception):
    """Base of every error that georeduce raises on purpose."""


class StudyError(GeoreduceError):
    """A study is missing, malformed or physically impossible."""


class InputError(GeoreduceError):
    """A value or a table given for a study's inputs cannot be used."""


class SolveError(GeoreduceError):
    """The finite-element solution failed its own checks."""


class FitError(GeoreduceError):
    """The deflections do not determine the spring parameters."""


class TrainingError(GeoreduceError):
    """The networks missed the study's tolerance."""


class ModelError(GeoreduceError):
    """A model file cannot be read, or cannot be written as a workbook."""


class OutputError(GeoreduceError):
    """A result cannot be saved where it was asked for."""
