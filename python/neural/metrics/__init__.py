"""Drop-ins for the functions of `sklearn.metrics` of the same names, on neural's engine.

They follow scikit-learn's conventions, also where `neural.evaluate` has others.
"""

from ._areas import average_precision_score, roc_auc_score
from ._counts import accuracy_score, confusion_matrix
from ._curves import precision_recall_curve, roc_curve
from ._rates import f1_score, precision_score, recall_score

__all__ = [
    "accuracy_score",
    "average_precision_score",
    "confusion_matrix",
    "f1_score",
    "precision_recall_curve",
    "precision_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
]
