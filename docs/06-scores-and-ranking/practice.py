# ---
# description: Build a score, its ROC curve, its AUC and its calibration table, and see how each can mislead.
# ---

# %% [markdown]
# # Practice: scores and ranking
#
# You will build a nearest-neighbour score, and measure its ranking and its calibration. Then you will see three ways in which a score fails. Read the [lecture](index.md) first. Try each exercise before you open its solution. The later cells run without your answers.
#
# The loans are simulated, and $Y = 1$ is a default. We standardise both sets with the *training* set's means and standard deviations, so that they have one scale.

# %%
import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from snippets.loans import VARIABLES, simulate_loans

SEED = 1
rng = np.random.default_rng(SEED)

train, valid = simulate_loans(800, rng), simulate_loans(1500, rng)
X_train, y_train = train[VARIABLES].to_numpy(), train["defaulted"].to_numpy()
X_valid, y = valid[VARIABLES].to_numpy(), valid["defaulted"].to_numpy()

centre, spread = X_train.mean(axis=0), X_train.std(axis=0)
known, new = (X_train - centre) / spread, (X_valid - centre) / spread
train[[*VARIABLES, "defaulted"]].head()

# %% [markdown]
# ## A score from the neighbours
#
# !!! exercise "One applicant"
#     Write `neighbour_score(applicant, k)`. Here `applicant` is one row of `new`. Find the `k` rows of `known` that are nearest to it, and return their share of defaults. `np.argsort` will help.
#
#     ??? solution
#         ```python run check="[neighbour_score(row, 25) for row in new[:10]]"
#         def neighbour_score(applicant, k):
#             squared_distance = ((known - applicant) ** 2).sum(axis=1)
#             return y_train[np.argsort(squared_distance)[:k]].mean()
#         ```
#
#         We need no root, because it does not change the order of the distances. With `k=25`, the first applicant scores {{ neighbour_score(new[0], 25):.2f }}.
#         {{ assert np.isclose(neighbour_score(new[0], 25), KNeighborsClassifier(25).fit(known, y_train).predict_proba(new[:1])[0, 1]) }}
#
# scikit-learn scores all the applicants at once.


# %%
def neighbours(X, X_new, k=25):
    return KNeighborsClassifier(k).fit(X, y_train).predict_proba(X_new)[:, 1]


score = neighbours(known, new)

# %% [markdown]
# The score has only {{ len(np.unique(score)) }} different values, so there are many ties.
# {{ assert len(np.unique(score)) <= 26 }}
#
# ## The ROC curve and AUC
#
# !!! exercise "One point of the curve"
#     Write `rates(y, score, threshold)`. It returns the false positive rate and then the true positive rate, when you refuse every score above the threshold. Try it with `threshold=0.3`.
#
#     ??? solution
#         ```python run check="rates(y, score, 0.3)"
#         def rates(y, score, threshold):
#             refused = score > threshold
#             return refused[y == 0].mean(), refused[y == 1].mean()
#         ```
#
#         This threshold refuses {{ rates(y, score, 0.3)[0]:.0% }} of the repaid loans and {{ rates(y, score, 0.3)[1]:.0% }} of the defaults. scikit-learn's `roc_curve` gives such points for all thresholds. It refuses scores *at or above* each threshold.
#
# !!! exercise "Count the pairs"
#     Write `auc(y, score)` without scikit-learn. Compare every default with every repaid loan, and count a tie as a half. What happens to the AUC of `np.exp(score)`, and of `-score`?
#
#     ??? solution
#         ```python run check="auc(y, score)"
#         def auc(y, score):
#             gap = score[y == 1][:, None] - score[y == 0]  # one cell for each pair
#             return np.mean(gap > 0) + np.mean(gap == 0) / 2
#         ```
#
#         The AUC is {{ auc(y, score):.3f }}, as `roc_auc_score` also says. The exponential keeps the order, so it keeps the AUC. The minus sign reverses the order, and gives {{ auc(y, -score):.3f }}.
#         {{ assert np.isclose(auc(y, score), roc_auc_score(y, score)) }}
#         {{ assert np.isclose(auc(y, np.exp(score)), 1 - auc(y, -score)) }}
#
# How much would the AUC change on another validation set? The **bootstrap** estimates this. It draws many sets of the same size from our rows, at random and with replacement: a row can be drawn several times. Each row of `resamples` holds the row numbers of one such set.

# %%
resamples = rng.integers(len(y), size=(100, len(y)))

# %% [markdown]
# !!! exercise "How sure is an AUC?"
#     Compute `roc_auc_score` on each resample. Put the standard deviation of the results in `error`, rounded to three decimal places. How many digits of the AUC can you trust?
#
#     ??? solution
#         ```python run check="error"
#         again = [roc_auc_score(y[rows], score[rows]) for rows in resamples]
#         error = round(np.std(again), 3)
#         ```
#
#         The standard error is {{ error }}. Two standard errors on each side give a range from {{ auc(y, score) - 2 * error:.2f }} to {{ auc(y, score) + 2 * error:.2f }}. Even the second decimal place is uncertain.
#         {{ assert 0.007 < error < 0.02 }}
#
# ## Calibration
#
# !!! exercise "The riskiest applicants"
#     Take the applicants whose score is above a half. Make the list `top`, with their mean score and then their share of defaults. Find the standard error of that share. Are the two numbers more than two standard errors apart?
#
#     ??? solution
#         ```python run check="top"
#         risky = score > 0.5
#         top = [score[risky].mean(), y[risky].mean()]
#         top_error = np.sqrt(top[1] * (1 - top[1]) / risky.sum())
#         ```
#
#         The mean score is {{ top[0]:.0% }}, and {{ top[1]:.0% }} defaulted. The gap is {{ abs(top[0] - top[1]) / top_error:.1f }} standard errors. Chance easily explains a gap of up to two. In this sample the gap is larger, so these scores are too low. One cause is that a very risky applicant's neighbours are mostly less risky than she is. `calibration_curve`, in `sklearn.calibration`, makes this comparison for several groups.
#         {{ observe top[1] - top[0] > 2 * top_error }}
#
# ## The wrong units
#
# Now skip the standardising, and record income in UAH instead of thousands. The information is the same. What do you expect the ROC curve to do?

# %%
# run id="units" caption="ROC curves of the neighbours' score on the simulated validation loans, with and without standardising." alt="The standardised score's curve bends towards the top left corner. The curve with income in UAH stays near the diagonal."
from snippets.ranking_figures import draw_roc

units = np.where(np.array(VARIABLES) == "income", 1000, 1)
careless = neighbours(X_train * units, X_valid * units)
draw_roc(y, {"Standardised": score, "Income in UAH": careless})

# %% [markdown]
# In [](#units), the AUC falls from {{ roc_auc_score(y, score):.2f }} to {{ roc_auc_score(y, careless):.2f }}. A hundred UAH of income now counts as much as the whole range of debt. So the neighbours are just people with a similar income. No warning tells you this.
# {{ assert roc_auc_score(y, careless) < roc_auc_score(y, score) - 0.12 }}
#
# ## The wrong rows
#
# !!! exercise short "One neighbour"
#     Use `neighbours` with `k=1`. Make the list `both`, with the AUC on the training set and then the AUC on the validation set. Guess the first number before you run the code.
#
#     ??? solution
#         ```python run check="both"
#         both = [
#             roc_auc_score(y_train, neighbours(known, known, k=1)),
#             roc_auc_score(y, neighbours(known, new, k=1)),
#         ]
#         ```
#
#         On the training set the AUC is {{ both[0]:.2f }}, because each borrower is her own nearest neighbour. On the validation set it is only {{ both[1]:.2f }}. If an AUC looks too good, first check which rows it was measured on.
#         {{ assert both[0] > 0.99 and both[1] < roc_auc_score(y, score) - 0.07 }}
#
# ## The wrong form
#
# In the lecture, the true log-odds were a weighted sum. Now we keep the same applicants, but change the truth. The youngest and the oldest are risky, and debt matters less.

# %%
# run id="other-truth" caption="Five scores on simulated loans whose risk is lowest in middle age."
from snippets.scoring_models import five_scores


def other_truth(loans):
    z = -4 + 0.02 * loans["debt"] + 0.8 * ((loans["age"] - 45) / 10) ** 2
    return loans.assign(defaulted=rng.binomial(1, 1 / (1 + np.exp(-z))))


def five_areas(train, valid):
    scores = five_scores(train, valid, SEED)
    return scores.apply(lambda s: roc_auc_score(valid["defaulted"], s))


bent_train, bent_valid = other_truth(train), other_truth(valid)
areas = five_areas(bent_train, bent_valid)
areas.to_frame("AUC").round(3)

# %% [markdown]
# In [](#other-truth), the linear and logistic scores are now the worst. A weighted sum cannot put both the youngest and the oldest at the top of the list. No method is best on all data.
# {{ assert areas[["Neighbours", "Tree", "Forest"]].min() > areas[["Linear", "Logistic"]].max() + 0.1 }}
#
# !!! exercise "Help the logistic score"
#     Replace the column `age` with `(age - 45) ** 2` in copies of `bent_train` and `bent_valid`. Put the new AUC of the logistic score in `helped`. Why does it change?
#
#     ??? solution
#         ```python run check="helped"
#         def squared(loans):
#             return loans.assign(age=(loans["age"] - 45) ** 2)
#
#
#         helped = five_areas(squared(bent_train), squared(bent_valid))["Logistic"]
#         ```
#
#         It rises from {{ areas.Logistic:.2f }} to {{ helped:.2f }}. With the right variable, the true log-odds are a weighted sum again. The forest found the shape without this help.
#         {{ assert helped > areas.Logistic + 0.2 and abs(helped - areas.Forest) < 0.04 }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
