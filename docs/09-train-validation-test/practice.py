# ---
# description: Write cross-validation yourself, search for settings, test a winner once, and study two mistakes.
# ---

# %% [markdown]
# # Practice: train, validation, test
#
# You will write cross-validation, compare it with scikit-learn, and test a winner once. Then you will study two mistakes. Read the [lecture](index.md) first, and try each exercise before you read on.
#
# ## Set the test rows aside
#
# We use simulated phone listings. We add a column that cannot help, the number of photographs, to see whether cross-validation notices.

# %%
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from snippets.phones import simulated_listings

SEED = 1
rng = np.random.default_rng(SEED)
phones = simulated_listings(300, seed=rng.integers(2**32))
phones["photos"] = rng.integers(1, 9, len(phones))

rest, test = train_test_split(phones, test_size=0.2, random_state=SEED)
names = ["years_newer", "memory", "grade", "photos"]
x, y = rest[names].to_numpy(), rest["price"].to_numpy()

# %% [markdown]
# We do not use the {{ len(test) }} test rows until we have a winner. The other {{ len(rest) }} are already shuffled, so blocks of neighbouring rows can be the folds.
#
# ## Cross-validation by hand
#
# !!! exercise "Five rounds"
#     Write `fold_errors(x, y)`, which returns an array of five mean squared errors. Cut the row numbers into five blocks with `np.array_split`. For each block, fit a `LinearRegression` to the other rows, and measure its error on the block.
#
#     ??? solution
#         ```python run check="fold_errors(x, y)"
#         def fold_errors(x, y):
#             rows = np.arange(len(y))
#             errors = []
#             for held in np.array_split(rows, 5):
#                 kept = np.delete(rows, held)
#                 model = LinearRegression().fit(x[kept], y[kept])
#                 errors.append(np.mean((y[held] - model.predict(x[held])) ** 2))
#             return np.array(errors)
#
#         print(np.sqrt(fold_errors(x, y)).round())
#         ```
#
#         The square roots are the RMSEs of the folds, in UAH.
#
# scikit-learn does the same in one call. In its scores, higher is always better, so it returns the error with a minus sign.

# %%
from sklearn.model_selection import KFold, cross_val_score

scoring = "neg_mean_squared_error"
errors = -cross_val_score(LinearRegression(), x, y, cv=KFold(5), scoring=scoring)
print(np.sqrt(errors).round())

# %% [markdown]
# These RMSEs should be the square roots of your five errors. They differ from each other by up to {{ np.ptp(np.sqrt(errors)):,.0f }} UAH. A single validation set would show you only one of them.
#
# ## Choose, then test once
#
# The candidates are all the subsets of the four variables, except the empty one. Every candidate gets the same folds.

# %%
# run id="subsets" caption="The five best candidates by cross-validation."
from itertools import combinations


def cv_rmse(model, x, y, folds):
    return np.sqrt(-cross_val_score(model, x, y, cv=folds, scoring=scoring).mean())


candidates = [list(c) for k in range(1, 5) for c in combinations(names, k)]
cv = np.array([
    cv_rmse(LinearRegression(), rest[c].to_numpy(), y, 5) for c in candidates
])
top = np.argsort(cv)[:5]
best = candidates[top[0]]
pd.DataFrame({
    "Variables": [", ".join(candidates[j]) for j in top],
    "RMSE, UAH": cv[top].round(),
})

# %% [markdown]
# The winner in [](#subsets) has the three variables that really set the price. The first two rows differ only in `photos`, and their errors are very close. A useless variable does so little harm here that cross-validation sometimes keeps it.
# {{ assert set(names[:3]) <= set(best) and cv[top[1]] < 1.03 * cv[top[0]] }}
# {{ assert set(best) ^ set(candidates[top[1]]) == {"photos"} }}
#
# !!! exercise "Test once"
#     Fit the model with the variables `best` to all of `rest`. Compute its RMSE on `test`, and call it `test_rmse`. Compare it with a baseline.
#
#     ??? solution
#         ```python run check="test_rmse"
#         final = LinearRegression().fit(rest[best], rest["price"])
#         residuals = test["price"] - final.predict(test[best])
#         test_rmse = np.sqrt(np.mean(residuals**2))
#         baseline = np.sqrt(np.mean((test["price"] - rest["price"].mean()) ** 2))
#         ```
#
#         The test RMSE is {{ test_rmse:,.0f }} UAH. Always predicting the mean gives {{ baseline:,.0f }} UAH. Cross-validation estimated {{ cv.min():,.0f }} UAH. With so few candidates the winner's curse is small, and a small test set can give a higher or a lower number.
#         {{ assert test_rmse < baseline / 2 }}
#
# !!! exercise "Search for a setting"
#     Use `GridSearchCV` on `x` and `y` to choose `min_samples_leaf` from `[1, 3, 10, 30]` for a `DecisionTreeRegressor(random_state=SEED)`. Use the same five folds and the same `scoring`. Call the best cross-validated RMSE `tree_rmse`. Is the tree better than the linear model?
#
#     ??? solution
#         ```python run check="tree_rmse"
#         from sklearn.model_selection import GridSearchCV
#         from sklearn.tree import DecisionTreeRegressor
#
#         search = GridSearchCV(
#             DecisionTreeRegressor(random_state=SEED),
#             {"min_samples_leaf": [1, 3, 10, 30]}, cv=KFold(5), scoring=scoring,
#         ).fit(x, y)
#         tree_rmse = np.sqrt(-search.best_score_)
#         ```
#
#         No. The best tree has an RMSE of {{ tree_rmse:,.0f }} UAH, against {{ cv.min():,.0f }} UAH. These prices were simulated from a linear formula. A search finds only the best of the candidates that you give it.
#         {{ assert tree_rmse > cv.min() }}
#
# ## First mistake: too many tries on one validation set
#
# In real work you try a change, keep it if the validation score improves, and try the next one. Let us automate that. We start from the right model and try columns of pure noise, one at a time. We keep each column that lowers the validation error. We also record the error on a large test set, but it decides nothing.

# %%
from snippets.metrics import rmse
from snippets.phones import VARIABLES
from snippets.regression import least_squares, predict

TRIES = 150
train, valid, fresh = slice(0, 100), slice(100, 130), slice(130, None)


def keep_improvements(x, y):
    """Validation and test RMSE at the start and after each try."""

    def errors(used):
        beta = least_squares(x[train, used], y[train])
        return [rmse(y[s], predict(beta, x[s, used])) for s in (valid, fresh)]

    used = [0, 1, 2]
    history = [errors(used)]
    for column in range(3, x.shape[1]):
        trial = errors([*used, column])
        if trial[0] < history[-1][0]:  # only the validation error decides
            used.append(column)
            history.append(trial)
        else:
            history.append(history[-1])
    return history


searches = []
for _ in range(20):
    market = simulated_listings(630, seed=rng.integers(2**32))
    noise = rng.normal(size=(len(market), TRIES))
    columns = np.column_stack([market[VARIABLES], noise])
    searches.append(keep_improvements(columns, market.price.to_numpy()))
on_valid, on_test = np.mean(searches, axis=0).T

# %%
# run id="tries" caption="The mean of {{ len(searches) }} searches on simulated listings, each with {{ valid.stop - valid.start }} validation rows." alt="As noise columns are tried, the validation error falls steadily and the test error rises."
from snippets.style import GREEN, RED, figure, thousands

fig, ax = figure()
ax.plot(on_valid, "--", color=RED, label="validation set")
ax.plot(on_test, "-", color=GREEN, label="test set")
ax.set(xlabel="Noise columns tried", ylabel="RMSE, UAH")
ax.yaxis.set_major_formatter(thousands())
ax.legend(loc="lower left")
fig

# %% [markdown]
# In [](#tries), every kept column looked like progress. The validation RMSE fell from {{ on_valid[0]:,.0f }} to {{ on_valid[-1]:,.0f }} UAH. But the model became worse. Its test RMSE rose from {{ on_test[0]:,.0f }} to {{ on_test[-1]:,.0f }} UAH. In the lecture, choosing among worthless models only made a score too good. Here it has damaged a good model.
# {{ assert on_valid[-1] < 0.85 * on_valid[0] and on_test[-1] > 1.05 * on_test[0] }}
#
# ## Second mistake: one phone in two folds
#
# Sellers often post a listing again. Suppose that every phone appears three times. We add the hour of the first posting, which differs between phones but says nothing about the price. We compare least squares with a tree that memorises its training rows. Which will win?

# %%
# run id="copies" caption="Cross-validated RMSE in UAH, when every simulated listing appears three times."
from sklearn.model_selection import GroupKFold
from sklearn.tree import DecisionTreeRegressor

reposted = pd.concat([phones.assign(hour=rng.uniform(0, 24, len(phones)))] * 3)
x_copies = reposted[[*VARIABLES, "hour"]].to_numpy()
y_copies = reposted["price"]
phone = reposted.index.to_numpy()  # the same for all three copies

models = {
    "Least squares": LinearRegression(),
    "Deep tree": DecisionTreeRegressor(random_state=SEED),
}
splits = {
    "Split by row": list(KFold(5, shuffle=True, random_state=SEED).split(phone)),
    "Split by phone": list(GroupKFold(5).split(phone, groups=phone)),
}
leak = pd.DataFrame(
    {
        split: {
            name: cv_rmse(model, x_copies, y_copies, folds)
            for name, model in models.items()
        }
        for split, folds in splits.items()
    }
)
leak.round()

# %% [markdown]
# In [](#copies), the tree wins when we split by row, because most held-out rows have a copy among the training rows. It loses when all the copies of a phone stay in one fold. This leak would make us choose the wrong model.
# {{ assert leak["Split by row"].idxmin() == "Deep tree" }}
# {{ assert leak["Split by phone"].idxmin() == "Least squares" }}
#
# ## Your turn
#
# Here are ten data sets. Each has a hundred rows, five hundred noise variables, and labels from a coin.

# %%
noise_sets = [
    (rng.normal(size=(100, 500)), rng.integers(0, 2, 100)) for _ in range(10)
]

# %% [markdown]
# !!! exercise "Repair a leak with a pipeline"
#     In each data set, keep ten variables with `SelectKBest(k=10)`. Then run `cross_val_score` for a `LogisticRegression` on them. Call the mean accuracy over all the data sets `leaky`. Next, put both steps in one pipeline, cross-validate that, and call the mean `sound`. Which score do you believe?
#
#     ??? solution
#         ```python run check="[leaky, sound]"
#         from sklearn.feature_selection import SelectKBest
#         from sklearn.linear_model import LogisticRegression
#         from sklearn.pipeline import make_pipeline
#
#         results = []
#         for table, labels in noise_sets:
#             kept = SelectKBest(k=10).fit_transform(table, labels)
#             pipeline = make_pipeline(SelectKBest(k=10), LogisticRegression())
#             results.append([
#                 cross_val_score(LogisticRegression(), kept, labels).mean(),
#                 cross_val_score(pipeline, table, labels).mean(),
#             ])
#         leaky, sound = np.mean(results, axis=0)
#         ```
#
#         Choosing the variables first gives {{ leaky:.0% }}, and the pipeline gives {{ sound:.0% }}. Only the second is near the truth, which is one half. The whole pipeline is fitted again in every round, so the held-out labels never help to choose the variables.
#         {{ assert leaky > 0.68 and abs(sound - 0.5) < 0.09 }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
