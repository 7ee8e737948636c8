"""The estimators, one a file, with the names and defaults of scikit-learn."""
