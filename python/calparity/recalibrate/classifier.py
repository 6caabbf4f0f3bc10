"""A scikit-learn classifier that calibrates another."""

from typing import Any, Self

import numpy as np

from calparity.data.vectors import as_frequencies
from calparity.errors import InputError, import_extra
from calparity.numerics.blocks import Floats
from calparity.recalibrate.compare import fit_calibrator

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone  # noqa: E402
from sklearn.frozen import FrozenEstimator  # noqa: E402
from sklearn.model_selection import cross_val_predict  # noqa: E402
from sklearn.utils import get_tags  # noqa: E402
from sklearn.utils.multiclass import type_of_target  # noqa: E402
from sklearn.utils.validation import check_is_fitted, column_or_1d  # noqa: E402


class CalibratedClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Calibrate a binary classifier. The event is `classes_[1]`, as everywhere in scikit-learn.

    By default the calibrator is fitted on `cv` out-of-fold scores, and `estimator` is then fitted
    on all rows. Wrap a fitted model in `sklearn.frozen.FrozenEstimator` to calibrate it on a
    hold-out set: it is never refitted, not even when a search clones this object.
    `calibrator_` can be saved with `save_calibrator`, and applied in R.
    """

    def __init__(self, estimator: Any, *, method: str = "auto", cv: Any = 5) -> None:
        self.estimator = estimator
        self.method = method
        self.cv = cv

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:  # noqa: N803
        y = column_or_1d(y, warn=True)
        if (kind := type_of_target(y, input_name="y", raise_unknown=True)) != "binary":
            raise InputError(f"Only binary classification is supported, and `y` is {kind}.")
        weights = None if sample_weight is None else as_frequencies(sample_weight, "sample_weight")
        params = {} if weights is None else {"sample_weight": weights}
        self.estimator_ = clone(self.estimator).fit(X, y, **params)
        self.classes_ = self.estimator_.classes_
        if len(self.classes_) != 2 or not np.isin(y, self.classes_).all():
            raise InputError("The estimator must know two classes, and `y` no other label.")
        if isinstance(self.estimator, FrozenEstimator):
            output = getattr(self.estimator_, self._response)(X)
        else:
            output = cross_val_predict(
                self.estimator, X, y, cv=self.cv, method=self._response, params=params
            )
        self.calibrator_ = fit_calibrator(
            y == self.classes_[1],
            _event_score(output),
            method=self.method,
            any_score=self._response == "decision_function",
            weights=weights,
        )
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        return self

    def predict_proba(self, X: Any) -> Floats:  # noqa: N803
        check_is_fitted(self)
        prob = self.calibrator_.predict(_event_score(getattr(self.estimator_, self._response)(X)))
        return np.column_stack((1 - prob, prob))

    def predict(self, X: Any) -> Any:  # noqa: N803
        positive = self.predict_proba(X)[:, 1] >= 0.5
        return self.classes_[positive.astype(int)]

    @property
    def _response(self) -> str:
        return "predict_proba" if hasattr(self.estimator, "predict_proba") else "decision_function"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags


def _event_score(output: Floats) -> Floats:
    return output[:, 1] if output.ndim == 2 else output
