"""Measure any classifier, choose the confidence threshold that meets a target, or train one."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _core

__version__ = _core.VERSION
# Without the estimators, so that `import *` does not need scikit-learn.
__all__ = [
    "Curve",
    "Error",
    "Evaluation",
    "Evaluator",
    "ThresholdChoice",
    "ThresholdFigures",
    "dask",
    "evaluate",
    "metrics",
]

# Each is imported on first use, so the command starts without NumPy and scikit-learn is optional.
_NAMES_IN_MODULES = {
    "_classifier": ["MLPClassifier"],
    "_evaluation": ["Evaluation"],
    "_evaluator": ["Evaluator", "evaluate"],
    "_messages": ["Error"],
    "_results": ["Curve", "ThresholdChoice", "ThresholdFigures"],
}

if TYPE_CHECKING:
    from . import dask, metrics
    from ._classifier import MLPClassifier as MLPClassifier
    from ._evaluation import Evaluation
    from ._evaluator import Evaluator, evaluate
    from ._messages import Error
    from ._results import Curve, ThresholdChoice, ThresholdFigures
else:

    def __getattr__(name: str) -> object:
        if name in ("dask", "metrics"):
            return import_module(f".{name}", __name__)
        for module, names in _NAMES_IN_MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module 'neural' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
