"""German credit, where a missed default costs five refusals. From the project's root:

python examples/german_credit.py [PICTURE.png]
"""

import sys

from matplotlib import pyplot

import calparity

columns = {"logistic": "prob", "forest": "forest"}
loans = calparity.read_predictions("shared_data/german_credit.csv", "outcome", columns.values())
counts = {
    model: calparity.score_counts(loans["outcome"], loans[column], event="Bad")
    for model, column in columns.items()
}
for model, counted in counts.items():
    print(model, calparity.best_threshold(counted, cost_fp=1, cost_fn=5), sep="\n")

figure, (left, right) = pyplot.subplots(1, 2, figsize=(9.6, 4.4), layout="constrained")
calparity.plot_calibration(
    {model: calparity.decile_table(counted) for model, counted in counts.items()},
    histogram={m: calparity.calibration_curve(counted, bins=25) for m, counted in counts.items()},
    ax=left,
)
costs = {m: calparity.cost_curve(counted, cost_fp=1, cost_fn=5) for m, counted in counts.items()}
calparity.plot_cost_curve(costs, ax=right)
for path in sys.argv[1:]:
    figure.savefig(path, dpi=90)
