# ---
# description: Count a confusion matrix and a profit curve yourself, compare them with scikit-learn, and study three mistakes.
# given: [0.5]
# ---

# %% [markdown]
# # Practice: thresholds and profit
#
# You will compute a confusion matrix and a profit curve, and compare them with scikit-learn. Then you will study three mistakes. The loans are simulated, and $Y = 1$ is a default. Try each exercise before you read on.

# %%
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from snippets.loans import VARIABLES, simulate_loans

SEED = 1
rng = np.random.default_rng(SEED)

train, valid = simulate_loans(3000, rng), simulate_loans(3000, rng)
model = LogisticRegression(max_iter=1000)
model.fit(train[VARIABLES], train["defaulted"])
y = valid["defaulted"].to_numpy()
score = model.predict_proba(valid[VARIABLES])[:, 1]

# %% [markdown]
# ## Count the four cells
#
# !!! exercise "The confusion matrix"
#     Write a function `count(y, d)`. It takes two NumPy arrays of zeros and ones: the truths and the decisions. It returns the confusion matrix as an array, with the decisions in the rows. Use only NumPy.
#
#     ??? solution
#         A cell is the number of rows in which two conditions are both true.
#
#         ```python run check="count(y, score > 0.5)"
#         def count(y, d):
#             return np.array([
#                 [np.sum((d == 0) & (y == 0)), np.sum((d == 0) & (y == 1))],
#                 [np.sum((d == 1) & (y == 0)), np.sum((d == 1) & (y == 1))],
#             ])
#
#         print(count(y, score > 0.5))
#         ```
#
# Now ask scikit-learn, with the decisions that `predict` makes.

# %%
from sklearn.metrics import confusion_matrix

theirs = confusion_matrix(y, model.predict(valid[VARIABLES]))
print(theirs)

# %% [markdown]
# Compare this with your `count(y, score > 0.5)`. The four numbers should be the same, because `predict` uses a threshold of 0.5. But the two errors have changed places, because scikit-learn puts the truth in the rows.
# {{ assert (theirs == confusion_matrix(y, score > 0.5)).all() }}
# {{ assert theirs[0, 1] != theirs[1, 0] }}
#
# !!! exercise "Precision and recall"
#     From the array `theirs`, compute `precision`, `recall` and `f1` for the defaults, without rounding. Compare them with `classification_report` from `sklearn.metrics`.
#
#     ??? solution
#         ```python run check="[precision, recall, f1]"
#         from sklearn.metrics import classification_report
#
#         precision = theirs[1, 1] / theirs[:, 1].sum()  # among the refused
#         recall = theirs[1, 1] / theirs[1].sum()  # among the defaults
#         f1 = 2 * precision * recall / (precision + recall)
#         print(classification_report(y, score > 0.5))
#         ```
#
#         Precision is {{ precision:.2f }}, recall is {{ recall:.2f }} and F1 is {{ f1:.2f }}. They are in the report's row for class 1.
#
# ## Give them prices
#
# This lender has other prices than the one in the lecture. Its profit matrix `e` has the decisions in the rows.

# %%
e = np.array([[800, -4800],
              [0, 0]])
grid = np.arange(101) / 100

# %% [markdown]
# !!! exercise "The profit curve"
#     Compute `profits`, an array with the profit per applicant at each threshold in `grid`. Which threshold earns most? What does the lecture's formula give?
#
#     ??? solution
#         ```python run check="profits"
#         profits = np.array([
#             (confusion_matrix(y, score > t).T * e).sum() / len(y) for t in grid
#         ])
#         ```
#
#         The highest profit is {{ profits.max():.0f }} UAH, at a threshold of {{ grid[profits.argmax()]:.2f }}. The cost ratio is {{ -e[0, 1] / e[0, 0]:.0f }}, so the formula gives {{ e[0, 0] / (e[0, 0] - e[0, 1]):.3f }}.
#
# scikit-learn can search for the threshold too. We give it a function that computes the profit of some decisions.
#
# To draw the result, we use two of the course's functions. `best_threshold` is the lecture's formula. `profit_curve` gives the profit at each threshold, as in the last exercise.

# %%
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV


def profit(y, d):
    return e[d.astype(int), y].mean()  # each row's own entry of e


search = TunedThresholdClassifierCV(
    FrozenEstimator(model),  # keep the coefficients as they are
    scoring=make_scorer(profit),
    thresholds=grid,
    cv="prefit",  # search on all the rows given, without splitting them
    refit=False,  # and do not fit the model again afterwards
).fit(valid[VARIABLES], y)

# %%
# run id="curve" caption="The profit curve of the simulated validation loans." alt="Profit rises from zero to a peak near the dashed line of the formula's threshold, then falls far below zero."
from snippets.style import BLUE, GREEN, INK, RED, SKY, figure
from snippets.thresholds import best_threshold, profit_curve

formula = best_threshold(e)
curve = profit_curve(y, score, grid, e)

fig, ax = figure()
ax.plot(grid, curve, color=BLUE)
ax.axvline(formula, color=GREEN, linestyle="--", label="Formula")
ax.plot(search.best_threshold_, search.best_score_, "X", color=RED, label="Search")
ax.set(xlabel="Threshold T", ylabel="Profit per applicant, UAH")
legend = ax.legend()

# %% [markdown]
# In [](#curve), the formula earns {{ profit(y, score > formula):.0f }} UAH per applicant and the search earns {{ curve.max():.0f }} UAH. Both are far better than a threshold of 0.5, which gives {{ curve[50]:.0f }} UAH.
# {{ assert np.isclose(search.best_score_, curve.max()) }}
# {{ assert profit(y, score > formula) > max(curve[50], 0) + 100 }}
#
# ## First mistake: the transposed matrix
#
# Multiply scikit-learn's matrix by our profits without transposing it. The shapes match, so there is no error message.

# %%
wrong = np.array([
    (confusion_matrix(y, score > t) * e).sum() / len(y) for t in grid
])
wrong_best = grid[wrong.argmax()]
really = profit(y, score > wrong_best)

# %% [markdown]
# This calculation gives each needless refusal the price of a default. It recommends a threshold of {{ wrong_best:.2f }} and promises {{ wrong.max():.0f }} UAH per applicant. The real result is a loss of {{ -really:.0f }} UAH. A quick check finds the mistake. A threshold of zero refuses everyone, so its profit must be zero. Here it is {{ wrong[0]:,.0f }} UAH.
# {{ assert wrong_best > 0.5 and really < 0 < wrong.max() and wrong[0] < 0 == curve[0] }}
#
# ## Second mistake: a score that is not a probability
#
# Raising the scores to the third power keeps their order and destroys their calibration. Before you run the cell, predict which columns will change.

# %%
# run id="cubed" caption="The same loans with two scores. The last two columns are profits per applicant, in UAH."
from sklearn.metrics import roc_auc_score

scales = pd.DataFrame(
    [
        {
            "AUC": round(roc_auc_score(y, s), 3),
            "Formula": round(profit(y, s > formula)),
            "Search": round(profit_curve(y, s, np.sort(s), e).max()),
        }
        for s in (score, score**3)
    ],
    index=pd.Index(["Original", "Third power"], name="Scores"),
)
scales

# %% [markdown]
# In [](#cubed), the AUC and the search do not change, because they use only the order. The profit at the formula's threshold falls by {{ scales.iloc[0, 1] - scales.iloc[1, 1] }} UAH per applicant. A threshold of {{ formula:.3f }} on the new scores is a threshold of {{ formula ** (1 / 3):.2f }} on the probabilities.
# {{ assert scales["AUC"].nunique() == scales["Search"].nunique() == 1 }}
# {{ assert scales.iloc[1, 1] < scales.iloc[0, 1] - 100 }}
#
# ## Third mistake: a search on too few loans
#
# If a search works for any score, why use the formula? Let us search on many validation sets. Our scores are now the true probabilities `p`, so they are perfectly calibrated. With `p` in place of the outcomes, `profit_curve` gives the expected profit.

# %%
market = simulate_loans(100_000, rng)
p, outcome = market["probability"].to_numpy(), market["defaulted"].to_numpy()
expected = profit_curve(p, p, grid, e)


def many_searches(size, runs=300):
    samples = rng.integers(len(market), size=(runs, size))
    curves = np.array([profit_curve(outcome[i], p[i], grid, e) for i in samples])
    chosen = curves.argmax(axis=1)
    return grid[chosen], curves.max(axis=1).mean(), expected[chosen].mean()


small, large = 100, 3000
few, promised, delivered = many_searches(small)
many, promised_large, delivered_large = many_searches(large)

# %%
# run id="searches" caption="Thresholds found by a search on {{ small }} loans and on {{ large:, }} loans. The dashed line is the formula's threshold." alt="With small validation sets, the thresholds vary widely on both sides of the dashed line. With large ones, they are close to it."
fig, axes = figure(1, 2, height=2.8, sharex=True, sharey=True)
titles = ["Small validation sets", "Large validation sets"]
for ax, found, title in zip(axes, (few, many), titles, strict=True):
    ax.hist(found, np.arange(-0.005, 0.5, 0.02), color=SKY)
    ax.axvline(formula, color=INK, linestyle="--")
    ax.set(title=title, xlabel="Threshold found")
label = axes[0].set_ylabel("Validation sets")

# %% [markdown]
# [](#searches) shows that a search on {{ small }} loans is unreliable. On average it promises {{ promised:.0f }} UAH per applicant and really earns {{ delivered:.0f }} UAH. No rule can earn more than {{ expected.max():.0f }} UAH, so the promise includes luck. With {{ large:, }} loans, the search promises {{ promised_large:.0f }} UAH and earns {{ delivered_large:.0f }} UAH.
# {{ assert promised > expected.max() > delivered_large > delivered }}
# {{ assert few.std() > 2 * many.std() }}
#
# ## Your turn
#
# !!! exercise "Accuracy is a profit too"
#     Find a profit matrix `e_accuracy` for which the profit per applicant equals the accuracy. What threshold does the formula give for it?
#
#     ??? solution
#         Pay 1 for each right decision and 0 for each error.
#
#         ```python run check="e_accuracy"
#         e_accuracy = np.array([[1, 0], [0, 1]])
#         ```
#
#         Both errors cost the same, so the formula gives {{ best_threshold(e_accuracy) }}. If you maximise accuracy, you assume equal costs.
#         {{ assert np.isclose((theirs.T * e_accuracy).sum() / len(y), model.score(valid[VARIABLES], y)) }}
#
# !!! exercise "How wrong can the costs be?"
#     You believe that the loss on a default is a quarter larger than it really is, and you set the threshold by the formula. What share of the best expected profit, `expected.max()`, do you keep? Use `p`, and call the answer `kept`.
#
#     ??? solution
#         ```python run check="kept"
#         believed = best_threshold(e * [1, 1.25])
#         kept = profit_curve(p, p, [believed], e)[0] / expected.max()
#         ```
#
#         The threshold becomes {{ believed:.3f }}, and you keep {{ kept:.0% }} of the profit. The top of the curve is flat, so rough costs are enough.
#         {{ assert kept > 0.95 }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
