"""Measure any classifier, choose the confidence threshold that meets a target, or train one."""

from typing import TYPE_CHECKING

from . import _core, dask, metrics
from ._evaluation import Evaluation
from ._evaluator import Evaluator, evaluate
from ._results import Curve, ThresholdChoice, ThresholdFigures

__version__ = _core.VERSION
# Without MLPClassifier, so that `import *` does not need scikit-learn.
__all__ = [
    "Curve",
    "Evaluation",
    "Evaluator",
    "ThresholdChoice",
    "ThresholdFigures",
    "dask",
    "evaluate",
    "metrics",
]

if TYPE_CHECKING:
    from ._classifier import MLPClassifier as MLPClassifier
else:

    def __getattr__(name: str) -> type:
        # scikit-learn is optional, and takes a second to import.
        if name != "MLPClassifier":
            raise AttributeError(f"module 'neural' has no attribute {name!r}")
        from ._classifier import MLPClassifier

        return MLPClassifier
