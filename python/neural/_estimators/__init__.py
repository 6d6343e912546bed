"""The estimators and the scorer for scikit-learn."""
