"""The learner behind scikit-learn's estimator interface."""
