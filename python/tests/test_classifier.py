"""The scikit-learn adapter."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

import calparity as cp

X, Y = make_classification(900, flip_y=0.2, random_state=1)


@pytest.mark.filterwarnings("ignore")
def test_estimator_checks():
    results = check_estimator(cp.CalibratedClassifier(LogisticRegression(), cv=2), on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 50
    assert failed == {}


def test_a_fitted_model_is_never_refitted():
    model = GaussianNB().fit(X[:300], Y[:300])
    means = model.theta_.copy()
    calibrated = cp.CalibratedClassifier(FrozenEstimator(model))
    search = GridSearchCV(calibrated, {"method": ["platt"]}, scoring="neg_brier_score").fit(
        X[300:], Y[300:]
    )
    assert (search.best_estimator_.estimator_.theta_ == means).all()
    scores = model.predict_proba(X)[:, 1]
    expected = cp.fit_platt(Y[300:], scores[300:]).predict(scores)
    assert (search.predict_proba(X)[:, 1] == expected).all()


def test_cross_fitted_margins_in_a_pipeline():
    labels = np.take(["ham", "spam"], Y)
    pipeline = make_pipeline(StandardScaler(), cp.CalibratedClassifier(LinearSVC(), method="platt"))
    pipeline.fit(X, labels)
    margins = cross_val_predict(
        LinearSVC(), pipeline[0].transform(X), Y, method="decision_function"
    )
    assert pipeline[1].calibrator_.slope == pytest.approx(cp.fit_platt(Y, margins).slope)
    assert pipeline.score(X, labels) > 0.7


def test_fractional_weights_are_refused():
    with pytest.raises(cp.InputError, match="whole numbers"):
        cp.CalibratedClassifier(GaussianNB()).fit(X, Y, sample_weight=np.full(len(Y), 0.5))
