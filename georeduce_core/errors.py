"""The errors that a user can cause or meet. Each message is one sentence or a few, fit to show as it is."""


class GeoreduceError(Exception):
    """Base of every error that georeduce raises on purpose."""


class StudyError(GeoreduceError):
    """A study is missing, malformed or physically impossible."""


class InputError(GeoreduceError):
    """A value or a table given for a study's inputs cannot be used."""


class SolveError(GeoreduceError):
    """The finite-element solution failed its own checks."""


class LoadError(SolveError):
    """The ground was loaded only up to `reached`, in MPa."""

    def __init__(self, reached: float) -> None:
        super().__init__(reached)
        self.reached = reached


class CollapseError(LoadError):
    def __str__(self) -> str:
        return f"collapse: the ground cannot carry this load. The pressure reached is {1000 * self.reached:.4g} kPa"


class ConvergenceError(LoadError):
    def __str__(self) -> str:
        return (
            f"no convergence: the solver lost equilibrium above {1000 * self.reached:.4g} kPa, though the ground may "
            "carry more. A little cohesion, or a dilatancy nearer the friction angle, helps"
        )


class FitError(GeoreduceError):
    """The deflections do not determine the spring parameters."""


class TrainingError(GeoreduceError):
    """The networks missed the study's tolerance."""


class ModelError(GeoreduceError):
    """A model file cannot be read, or cannot be written as a workbook."""


class OutputError(GeoreduceError):
    """A result cannot be saved where it was asked for."""
