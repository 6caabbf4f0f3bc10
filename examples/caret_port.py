"""The port of caret_workflow.R, on statsmodels and calparity. From the project's root:

python examples/caret_port.py [PREDICTIONS.csv]
"""

import sys

import numpy as np
import pandas as pd
import statsmodels.api as sm

import calparity

pima = pd.read_csv("shared_data/diabetes_features.csv")
outcome = pima.pop("diabetes")
known = pima.replace(0, np.nan)
features = sm.add_constant(known.fillna(known.mean()).drop(columns="triceps"))

# R's own draw, from the seed alone. Positions count from 0 here.
training = calparity.r_sample(768, 384, 123, sample_kind="Rounding")
test = pima.index.difference(training)

# Like glm, and unlike scikit-learn's LogisticRegression, this has no penalty.
model = sm.GLM(outcome[training], features.loc[training], sm.families.Binomial()).fit()
prob = model.predict(features.loc[test])

# caret's positive class is the first level.
print(calparity.caret_confusion((prob >= 0.5).astype(int), outcome[test], event=0))
# linspace gives the edges of R's seq(0, 1, by = 0.1), to the last bit.
print(calparity.caret_calibration(outcome[test], prob, cuts=np.linspace(0, 1, 11)).to_string())

for path in sys.argv[1:]:
    predictions = pd.DataFrame({"id": test + 1, "outcome": outcome[test], "logistic": prob})
    predictions.to_csv(path, index=False)
