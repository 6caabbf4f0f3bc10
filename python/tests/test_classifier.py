"""The scikit-learn adapter."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, RepeatedKFold, TimeSeriesSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC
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


@pytest.mark.parametrize("cv", [TimeSeriesSplit(3), RepeatedKFold(n_repeats=2, random_state=1)])
def test_each_held_out_row_counts_once(cv):
    fit = cp.CalibratedClassifier(GaussianNB(), method="platt", cv=cv).fit(X, Y).calibrator_
    assert fit.n == len({row for _, test in cv.split(X) for row in test})


def test_a_precomputed_kernel():
    kernel, linear = (
        cp.CalibratedClassifier(SVC(kernel=name), method="platt").fit(x, Y[:200]).calibrator_
        for name, x in (("precomputed", X[:200] @ X[:200].T), ("linear", X[:200]))
    )
    assert kernel.slope == pytest.approx(linear.slope, rel=1e-6)


def test_weights_that_the_estimator_cannot_take_are_refused():
    model, weights = make_pipeline(StandardScaler(), GaussianNB()), np.full(len(Y), 2)
    with pytest.raises(cp.InputError, match="FrozenEstimator"):
        cp.CalibratedClassifier(model).fit(X, Y, sample_weight=weights)
    frozen = cp.CalibratedClassifier(FrozenEstimator(model.fit(X, Y)))
    assert frozen.fit(X, Y, sample_weight=weights).calibrator_.n == 2 * len(Y)
