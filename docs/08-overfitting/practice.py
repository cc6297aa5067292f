# ---
# description: Fit polynomials, damage a model with useless variables, and repair it with ridge and the lasso.
# ---

# %% [markdown]
# # Practice: overfitting
#
# You will fit polynomials and measure both of their errors. Then you will damage a good model with useless variables, and repair it with a penalty. Read the [lecture](index.md) first. Try each exercise before you open its solution. The later cells run without your answers.
#
# ## Polynomials
#
# Take one training sample from the lecture's simulated market. We estimate the prediction error as you would at work, on listings that the fit has not seen.

# %%
import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from snippets.metrics import rmse
from snippets.overfitting import NOISE, OLDEST, true_price

SEED = 1
rng = np.random.default_rng(SEED)

age = np.linspace(0, OLDEST, 15)
price = true_price(age) + rng.normal(0, NOISE, len(age))

new_age = rng.uniform(0, OLDEST, 5000)
new_price = true_price(new_age) + rng.normal(0, NOISE, len(new_age))

# %% [markdown]
# !!! exercise long "Fit a polynomial"
#     Write `polynomial(degree)`. It returns a pipeline fitted to `age[:, None]` and `price`. The index `[:, None]` turns the ages into a table with one column. Use three steps: `MinMaxScaler((-1, 1))`, `PolynomialFeatures` and `LinearRegression`. The first two are in `sklearn.preprocessing`. The first step keeps high powers small, so that rounding does not damage the fit.
#
#     ??? solution
#         ```python run check="polynomial(3).predict([[1], [4]])"
#         from sklearn.pipeline import make_pipeline
#         from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures
#
#
#         def polynomial(degree):
#             model = make_pipeline(
#                 MinMaxScaler((-1, 1)), PolynomialFeatures(degree), LinearRegression()
#             )
#             return model.fit(age[:, None], price)
#         ```
#
#         The cubic predicts {{ polynomial(3).predict([[1]])[0]:,.0f }} UAH for a phone that is one year old.
#
# !!! exercise long "Both errors"
#     For each degree in `[0, 1, 2, 3, 4, 6, 9, 12, 14]`, find the RMSE on the training listings and on the new ones. Put the degree that predicts best in `best_degree`. Before you run the code, guess the training error of the last degree.
#
#     ??? solution
#         ```python run check="best_degree" caption="Both errors on one simulated sample, as RMSE in UAH."
#         import pandas as pd
#
#         table = pd.DataFrame(columns=["Training", "New listings"], dtype=float)
#         for degree in [0, 1, 2, 3, 4, 6, 9, 12, 14]:
#             model = polynomial(degree)
#             table.loc[degree] = (
#                 rmse(price, model.predict(age[:, None])),
#                 rmse(new_price, model.predict(new_age[:, None])),
#             )
#         best_degree = table["New listings"].idxmin()
#         table.rename_axis("Degree").round()
#         ```
#
#         The training error falls to zero, because the last model has one coefficient for each listing. That model has an RMSE of {{ table["New listings"].iloc[-1]:,.0f }} UAH on new listings. On this sample, degree {{ best_degree }} predicts best.
#         {{ assert table.Training.is_monotonic_decreasing and table.Training.iloc[-1] < 0.5 }}
#         {{ assert 1 < best_degree < 12 }}
#
# !!! exercise "Outside the range"
#     Our oldest training phone is {{ OLDEST:.0f }} years old. Price a phone that is eight years old, with degrees one, three and nine. Put the three prices in the list `quotes`. Compare them with `true_price(8)`. Does a low error inside the range protect you outside it?
#
#     ??? solution
#         ```python run check="quotes"
#         quotes = [polynomial(k).predict([[8]])[0] for k in [1, 3, 9]]
#         ```
#
#         The true mean price is {{ float(true_price(8)):,.0f }} UAH. The three models say {{ quotes[0]:,.0f }}, {{ quotes[1]:,.0f }} and {{ quotes[2]:,.0f }} UAH. There is no protection. Outside the data, a polynomial's highest power decides its value. A prediction error describes only cases like those that it was measured on.
#         {{ assert abs(np.array(quotes) - true_price(8)).max() > 10 * NOISE }}
#
# ## Useless variables
#
# A model can overfit without any curves. In the course's simulated listings, the price is linear in year, memory and condition. We take a small training set, and add columns of random numbers. The three real variables come first.

# %%
from snippets.phones import VARIABLES, simulated_listings

ROWS, USELESS = 60, 50


def draw_sample():
    phones = simulated_listings(ROWS + 300, seed=rng.integers(2**32))
    useless = rng.normal(size=(len(phones), USELESS))
    X = np.column_stack([phones[VARIABLES], useless])
    y = phones["price"].to_numpy()
    X = StandardScaler().fit(X[:ROWS]).transform(X)
    return X[:ROWS], y[:ROWS], X[ROWS:], y[ROWS:]


def both_errors(model, sample, columns=None):
    X, y, X_new, y_new = sample
    X, X_new = X[:, :columns], X_new[:, :columns]
    model.fit(X, y)
    return rmse(y, model.predict(X)), rmse(y_new, model.predict(X_new))


samples = [draw_sample() for _ in range(20)]

# %% [markdown]
# One sample can mislead, so we average over all of them. Sketch the two curves that you expect, and then look at [](#useless).

# %%
# run code="fold" id="useless" caption="Mean errors of least squares over {{ len(samples) }} simulated samples of {{ ROWS }} listings." alt="As useless variables are added, the training error falls, and the error on new listings rises faster and faster."
from snippets.style import BLUE, RED, figure, thousands

added = np.arange(0, USELESS + 1, 10)
fits = [[both_errors(LinearRegression(), s, 3 + k) for k in added] for s in samples]
training, new = np.mean(fits, axis=0).T

fig, ax = figure()
ax.plot(added, new, "X--", color=RED, label="New listings")
ax.plot(added, training, "o-", color=BLUE, label="Training set")
ax.set(xlabel="Useless variables added", ylabel="RMSE, UAH", ylim=(0, None))
ax.yaxis.set_major_formatter(thousands())
legend = ax.legend()

# %% [markdown]
# The training error falls from {{ training[0]:,.0f }} to {{ training[-1]:,.0f }} UAH. The error on new listings rises from {{ new[0]:,.0f }} to {{ new[-1]:,.0f }} UAH. It never falls, because we began with the right model.
# {{ assert all(np.diff(training) < 0) and all(np.diff(new) > 0) }}
#
# ## Repair it with a penalty
#
# Now suppose that you do not know which variables are useless. You must keep all the columns. `Ridge` and `Lasso` are in `sklearn.linear_model`.
#
# !!! exercise long "Ridge"
#     Try `Ridge(alpha)` for each `alpha` in `[0.1, 1, 3, 10, 100]`. Average `both_errors` over `samples`. Put the lowest mean error on new listings in `best_ridge`. Why is the largest penalty not the best?
#
#     ??? solution
#         ```python run check="best_ridge" caption="Ridge regression on all the columns: mean RMSE in UAH."
#         from sklearn.linear_model import Ridge
#
#
#         def mean_errors(make_model, alphas):
#             means = [
#                 np.mean([both_errors(make_model(a), s) for s in samples], axis=0)
#                 for a in alphas
#             ]
#             return pd.DataFrame(means, alphas, ["Training", "New listings"])
#
#
#         ridge = mean_errors(Ridge, [0.1, 1, 3, 10, 100])
#         best_ridge = ridge["New listings"].min()
#         ridge.rename_axis("Penalty").round()
#         ```
#
#         Every increase in the penalty raises the training error. But the error on new listings falls to {{ best_ridge:,.0f }} UAH. A very large penalty underfits, because it also makes the real slopes too small.
#         {{ assert ridge.Training.is_monotonic_increasing }}
#         {{ assert new[0] < best_ridge < min(new[-1], ridge["New listings"].iloc[-1]) }}
#
# !!! exercise long "The lasso"
#     Do the same with `Lasso(alpha, random_state=SEED)`, for each `alpha` in `[30, 100, 300, 1000]`. Then fit it with `alpha=100` to the first sample, and put its number of non-zero coefficients in `kept`. Why does the lasso suit this problem better than ridge?
#
#     ??? solution
#         ```python run check="kept" caption="The lasso on all the columns: mean RMSE in UAH."
#         from sklearn.linear_model import Lasso
#
#
#         def make_lasso(alpha):
#             return Lasso(alpha, random_state=SEED)
#
#
#         lasso = mean_errors(make_lasso, [30, 100, 300, 1000])
#         slopes = make_lasso(100).fit(*samples[0][:2]).coef_
#         kept = np.count_nonzero(slopes)
#         lasso.rename_axis("Penalty").round()
#         ```
#
#         The lasso reaches {{ lasso["New listings"].min():,.0f }} UAH. The three real variables alone gave {{ new[0]:,.0f }} UAH. Here most true coefficients are exactly zero, and the lasso can set them to zero. On the first sample it keeps {{ kept }} of the {{ len(slopes) }} columns. Of these, {{ np.count_nonzero(slopes[3:]) }} are useless, so a kept variable is not always a real one.
#         {{ assert new[0] < lasso["New listings"].min() < 0.8 * best_ridge }}
#         {{ assert 3 < kept < len(slopes) / 2 }}
#
# We chose each penalty on the same listings that measured it. That makes the best result look a little too good. The [next topic](../09-train-validation-test/index.md) shows how to avoid this.
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
