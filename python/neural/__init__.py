"""Measure any classifier, certify a decision that meets a target, watch it, or train a model."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _core

__version__ = _core.VERSION
# Without the estimators, so that `import *` does not need scikit-learn.
__all__ = [
    "Audit",
    "Comparison",
    "Curve",
    "Decisions",
    "Embedder",
    "Error",
    "Evaluation",
    "Evaluator",
    "Labelling",
    "Plot",
    "Policy",
    "ThresholdChoice",
    "ThresholdFigures",
    "certify",
    "compare",
    "dask",
    "evaluate",
    "metrics",
]

# Each is imported on first use, so the command starts without NumPy and scikit-learn is optional.
_NAMES_IN_MODULES = {
    "_audit": ["Audit"],
    "_certify": ["certify"],
    "_estimators._classifier": ["CNNClassifier", "EnsembleClassifier", "MLPClassifier"],
    "_choice": ["ThresholdChoice"],
    "_comparison": ["Comparison", "compare"],
    "_embedder": ["Embedder"],
    "_evaluation": ["Evaluation"],
    "_evaluator": ["Evaluator", "evaluate"],
    "_labelling": ["Labelling"],
    "_messages": ["Error"],
    "_decisions": ["Decisions"],
    "_policy": ["Policy"],
    "_results": ["Curve", "Plot", "ThresholdFigures"],
    "_estimators._scorer": ["scorer"],
    "_estimators._selective": ["SelectiveClassifier"],
    "_estimators._text": ["TextClassifier"],
}

if TYPE_CHECKING:
    from . import dask, metrics
    from ._audit import Audit
    from ._certify import certify
    from ._choice import ThresholdChoice
    from ._comparison import Comparison, compare
    from ._decisions import Decisions
    from ._embedder import Embedder
    from ._estimators._classifier import CNNClassifier as CNNClassifier
    from ._estimators._classifier import EnsembleClassifier as EnsembleClassifier
    from ._estimators._classifier import MLPClassifier as MLPClassifier
    from ._estimators._scorer import scorer as scorer
    from ._estimators._selective import SelectiveClassifier as SelectiveClassifier
    from ._estimators._text import TextClassifier as TextClassifier
    from ._evaluation import Evaluation
    from ._evaluator import Evaluator, evaluate
    from ._labelling import Labelling
    from ._messages import Error
    from ._policy import Policy
    from ._results import Curve, Plot, ThresholdFigures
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
        return sorted({*globals(), *__all__}.union(*_NAMES_IN_MODULES.values()))
