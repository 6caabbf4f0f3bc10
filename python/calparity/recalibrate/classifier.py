"""A scikit-learn classifier that calibrates another."""

# scikit-learn is an extra, so it is imported after the check; and it calls its features X.
# ruff: noqa: E402, N803

from typing import Any, Self

import numpy as np

from calparity.data.vectors import as_frequencies
from calparity.errors import InputError, import_extra
from calparity.numerics.blocks import Floats, Ints
from calparity.recalibrate.compare import fit_calibrator

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, has_fit_parameter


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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        y = column_or_1d(y, warn=True)
        if (kind := type_of_target(y, input_name="y", raise_unknown=True)) != "binary":
            raise InputError(f"Only binary classification is supported, and `y` is {kind}.")
        weights = None if sample_weight is None else as_frequencies(sample_weight, "sample_weight")
        params = {} if weights is None else {"sample_weight": weights}
        frozen = isinstance(self.estimator, FrozenEstimator)
        if params and not (frozen or has_fit_parameter(self.estimator, "sample_weight")):
            raise InputError(
                "The estimator's `fit` has no `sample_weight`. Fit it first, wrap it in "
                "FrozenEstimator, and calibrate on a weighted hold-out set."
            )
        self.estimator_ = clone(self.estimator).fit(X, y, **params)
        self.classes_ = self.estimator_.classes_
        if len(self.classes_) != 2 or not np.isin(y, self.classes_).all():
            raise InputError("The estimator must know two classes, and `y` no other label.")
        if frozen:
            rows, score = np.arange(len(y)), self._score(self.estimator_, X)
        else:
            rows, score = self._held_out(indexable(X)[0], y, params)
        if weights is not None and len(np.unique(y[rows][weights[rows] > 0])) < 2:
            raise InputError("Only one class has any `sample_weight`. Give both some.")
        self.calibrator_ = fit_calibrator(
            y[rows] == self.classes_[1],
            score,
            method=self.method,
            any_score=self._response == "decision_function",
            weights=None if weights is None else weights[rows],
        )
        for name in ("n_features_in_", "feature_names_in_"):
            if hasattr(self.estimator_, name):
                setattr(self, name, getattr(self.estimator_, name))
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        prob = self.calibrator_.predict(self._score(self.estimator_, X))
        return np.column_stack((1 - prob, prob))

    def predict(self, X: Any) -> Any:
        positive = self.predict_proba(X)[:, 1] >= 0.5
        return self.classes_[positive.astype(int)]

    def _held_out(self, X: Any, y: Any, params: dict[str, Floats]) -> tuple[Ints, Floats]:
        """The rows that `cv` holds out, each once, and their first scores."""
        rows, scores = [], []
        for train, test in check_cv(self.cv, y, classifier=True).split(X, y):
            known = _safe_indexing(X, train, axis=1) if get_tags(self).input_tags.pairwise else X
            weights = {name: values[train] for name, values in params.items()}
            model = clone(self.estimator).fit(_safe_indexing(known, train), y[train], **weights)
            if len(model.classes_) < 2:
                raise InputError("A training fold has only one class. Use fewer folds in `cv`.")
            rows.append(np.arange(len(y))[test])
            scores.append(self._score(model, _safe_indexing(known, test)))
        distinct, first = np.unique(np.concatenate(rows), return_index=True)
        return distinct, np.concatenate(scores)[first]

    def _score(self, model: Any, X: Any) -> Floats:
        output: Floats = getattr(model, self._response)(X)
        return output[:, 1] if output.ndim == 2 else output

    @property
    def _response(self) -> str:
        return "predict_proba" if hasattr(self.estimator, "predict_proba") else "decision_function"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags = get_tags(self.estimator).input_tags
        return tags
