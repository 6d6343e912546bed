"""Evaluating, deciding and predicting more rows than one machine holds, on Dask."""

from ._decide import apply, predict
from ._evaluate import evaluate

__all__ = ["apply", "evaluate", "predict"]
