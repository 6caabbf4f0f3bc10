"""A forest before and after Platt and isotonic recalibration. From the project's root:

python examples/recalibrate_forest.py [PICTURE.png]
"""

import sys

import numpy as np
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

import calparity

features, outcome = make_classification(5000, 20, n_informative=10, random_state=1)
training, calibration, test = np.split(np.arange(5000), [3000, 4000])
forest = RandomForestClassifier(50, random_state=1).fit(features[training], outcome[training])
votes = forest.predict_proba(features)[:, 1]

held_out = outcome[calibration], votes[calibration]
predictions = {
    "forest": votes[test],
    "Platt": calparity.fit_platt(*held_out).predict(votes[test]),
    "isotonic": calparity.fit_isotonic(*held_out).predict(votes[test]),
}
for name, prob in predictions.items():
    table = calparity.calibration_metrics(outcome[test], prob, metrics=["brier", "ece"])
    (brier, ece), noise = table["estimate"], table["expected"][1]
    print(f"{name:<9} Brier {brier:.4f}  ECE {ece:.4f}  (ECE by chance alone {noise:.4f})")

curves = {name: calparity.calibration_curve(outcome[test], p) for name, p in predictions.items()}
axes = calparity.plot_calibration(curves)
for path in sys.argv[1:]:
    axes.figure.savefig(path)
