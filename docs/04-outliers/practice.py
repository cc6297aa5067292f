# ---
# description: Find bad rows from the residuals, write Huber's fit, and see where it fails.
# ---

# %% [markdown]
# # Practice: outliers and residuals
#
# You will find the bad rows in a training set, write Huber's fit, and see where it fails. Read the [lecture](index.md) first. Try each exercise before you open its solution. The later cells run without your answers.
#
# ## Spoil some data
#
# We simulate a training set and a large, clean test set. Then we add a zero to some training prices. We know which rows they are, so we can check each method.

# %%
import numpy as np
import pandas as pd
from sklearn.linear_model import HuberRegressor, LinearRegression
from sklearn.metrics import mean_absolute_error

from snippets.phones import VARIABLES, simulated_listings

SEED = 1

n = 300
listings = simulated_listings(n + 3000, seed=SEED)
X, X_test = listings[VARIABLES][:n], listings[VARIABLES][n:]
correct, y_test = np.split(listings["price"].to_numpy(), [n])

bad = np.arange(n) < 30  # the rows are in random order
y = np.where(bad, 10 * correct, correct)


def mae_on_test(model):
    return mean_absolute_error(y_test, model.predict(X_test))


ideal = LinearRegression().fit(X, correct)
plain = LinearRegression().fit(X, y)
r_plain = y - plain.predict(X)
print(f"{mae_on_test(ideal):,.0f}  {mae_on_test(plain):,.0f}")

# %% [markdown]
# The typos raise the test MAE from {{ mae_on_test(ideal):,.0f }} to {{ mae_on_test(plain):,.0f }} UAH. Where do you expect the residuals of the correct rows to lie? Decide, and then look at [](#residuals).
# {{ assert mae_on_test(plain) > 3 * mae_on_test(ideal) }}

# %%
# run code="fold" id="residuals" caption="Residuals of least squares on the simulated training set with typos." alt="The correct rows form a sloping band below zero, and the typos are scattered far above it."
from snippets.style import BLUE, GREEN, GREY, RED, figure, thousands

fig, ax = figure()
predicted = plain.predict(X)
ax.axhline(0, color=GREY, linewidth=1)
ax.plot(predicted[~bad], r_plain[~bad], ".", color=BLUE, label="Correct")
ax.plot(predicted[bad], r_plain[bad], "X", color=RED, label="Extra zero")
ax.set(xlabel="Predicted, UAH", ylabel="Residual, UAH")
ax.xaxis.set_major_formatter(thousands())
ax.yaxis.set_major_formatter(thousands())
legend = fig.legend(loc="outside upper center", ncols=2)

# %% [markdown]
# Of the {{ np.sum(~bad) }} correct rows, {{ np.sum(r_plain[~bad] < 0) }} lie below zero. The fit is now too high for ordinary phones. The mean residual cannot warn you. For least squares with an intercept, it is always zero on the training rows.
# {{ assert np.mean(r_plain[~bad] < 0) > 0.75 and abs(r_plain.mean()) < 1e-6 }}
#
# ## Write Huber's fit
#
# !!! exercise "A robust spread"
#     Write `robust_sd(r)` for a NumPy array of residuals. It returns `1.4826` times their median absolute deviation. The lecture rounded this factor, so use all its digits here.
#
#     ??? solution
#         ```python run check="robust_sd(np.array([-30, -10, 10, 20, 400]))"
#         def robust_sd(r):
#             return 1.4826 * np.median(np.abs(r - np.median(r)))
#         ```
#
#         For `r_plain` it gives {{ robust_sd(r_plain):,.0f }} UAH. The ordinary standard deviation is {{ r_plain.std(ddof=1):,.0f }} UAH, because the typos increase it much more.
#         {{ assert r_plain.std(ddof=1) > 2 * robust_sd(r_plain) }}
#
# !!! exercise "The weights"
#     Write `huber_weights(r, delta)`, which returns an array with the weight of each row. It must also work for a residual of zero.
#
#     ??? solution
#         ```python run check="huber_weights(np.array([0, 100, -400, 1000]), 200)"
#         def huber_weights(r, delta):
#             return delta / np.maximum(np.abs(r), delta)
#         ```
#
#         The denominator is never below $\delta$. So no weight is above one, and we never divide by zero.
#
# !!! exercise long "The loop"
#     Write `huber(X, y, rounds)`, which returns a fitted `LinearRegression`. Start with equal weights. In each round, fit with `sample_weight=weights`, and compute new weights from the residuals. Let $\delta$ be `1.345` robust standard deviations. How does the test MAE change from round to round?
#
#     ??? solution
#         ```python run check="huber(X, y, 30).coef_.round()"
#         def huber(X, y, rounds):
#             weights = np.ones(len(y))
#             for _ in range(rounds):
#                 model = LinearRegression().fit(X, y, sample_weight=weights)
#                 r = y - model.predict(X)
#                 weights = huber_weights(r, 1.345 * robust_sd(r))
#             return model
#
#
#         by_round = {k: mae_on_test(huber(X, y, k)) for k in [1, 2, 3, 30]}
#         ```
#
#         The first round is plain least squares, with a test MAE of {{ by_round[1]:,.0f }} UAH. The next two give {{ by_round[2]:,.0f }} and {{ by_round[3]:,.0f }} UAH. Each round makes the typos easier to see, and lowers their weights. The fit ends at {{ by_round[30]:,.0f }} UAH, close to the result with correct prices.
#         {{ assert by_round[1] > by_round[2] > by_round[3] }}
#         {{ assert by_round[30] < 1.15 * mae_on_test(ideal) }}
#
# ## The same in scikit-learn
#
# `HuberRegressor` has the same loss, but it estimates the spread in another way. So its coefficients differ a little from yours. It works best with standardised variables. The setting `alpha=0` turns off a feature that moves the slopes towards zero. [Topic 8](../08-overfitting/index.md) explains that feature.

# %%
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def library_huber(X, y):
    regressor = HuberRegressor(alpha=0, max_iter=1000)
    return make_pipeline(StandardScaler(), regressor).fit(X, y)


robust = library_huber(X, y)
r_robust = y - robust.predict(X)

# %% [markdown]
# Its test MAE is {{ mae_on_test(robust):,.0f }} UAH.
# {{ assert mae_on_test(robust) < 1.15 * mae_on_test(ideal) }}
#
# ## Find the bad rows
#
# !!! exercise "Two rules"
#     The first rule flags the values of `r_plain` that are more than three standard deviations from their mean. The second flags the values of `r_robust` with a robust z-score beyond three. Make `found`, a list of two numbers: how many of the typos each rule flags. Why do they differ?
#
#     ??? solution
#         ```python run check="found"
#         first = np.abs(r_plain - r_plain.mean()) > 3 * r_plain.std(ddof=1)
#         second = np.abs(r_robust - np.median(r_robust)) > 3 * robust_sd(r_robust)
#         found = [first[bad].sum(), second[bad].sum()]
#         ```
#
#         Of the {{ bad.sum() }} typos, the first rule finds {{ found[0] }} and the second {{ found[1] }}. The large typos raise the standard deviation, and so hide the smaller ones. This is masking.
#         {{ assert found[0] < 0.75 * bad.sum() and found[1] >= 0.9 * bad.sum() }}
#
# ## Too many typos
#
# A robust fit follows the majority of the rows. At what share of typos do you think it will fail? We raise the share, and repeat the test on many training sets.

# %%
# run code="fold" id="breakdown" caption="Median test MAE over {{ runs }} simulated training sets, as the share of typos grows." alt="Least squares gets steadily worse from the start. Huber's fit stays level at first, and then rises steeply."
from snippets.outliers import typo_experiment

shares, runs = np.arange(0, 55, 5), 40
errors = typo_experiment(list(shares * n // 100), n=n, runs=runs, seed=SEED)
typical = {name: np.median(values, axis=1) for name, values in errors.items()}
broken = shares[typical["Huber"] > 2 * typical["Huber"][0]].min()

fig, ax = figure()
ax.plot(shares, typical["Least squares"], "X--", color=RED, label="Least squares")
ax.plot(shares, typical["Huber"], "s-", color=GREEN, label="Huber")
ax.set(xlabel="Training prices with an extra zero, %", ylabel="Test MAE, UAH")
ax.yaxis.set_major_formatter(thousands())
legend = ax.legend()

# %% [markdown]
# In [](#breakdown), the error of Huber's fit has more than doubled at {{ broken }}% of typos. Each typo has a small effect, but they all move the line upwards. The residuals then spread out, $\delta$ grows, and the typos get more weight.
# {{ assert typical["Huber"][2] < 1.15 * typical["Huber"][0] and 20 < broken < 50 }}
#
# ## Outliers that are real
#
# Now suppose that the high prices are true. One phone in ten is a limited edition, worth three times the usual price. The listing does not say so. The shop wants to know the value of its whole stock.


# %%
def with_editions(prices):
    return np.where(np.arange(len(prices)) % 10 == 0, 3 * prices, prices)


y_real, y_real_test = with_editions(correct), with_editions(y_test)

# %% [markdown]
# !!! exercise "The value of the stock"
#     Fit `LinearRegression` and `library_huber` to `X` and `y_real`. For each, divide the sum of its predictions for `X_test` by the sum of `y_real_test`. Put the two results in the list `valued`, rounded to two decimal places. Which fit should the shop use?
#
#     ??? solution
#         ```python run check="valued"
#         fits = [LinearRegression().fit(X, y_real), library_huber(X, y_real)]
#         valued = [
#             round(fit.predict(X_test).sum() / y_real_test.sum(), 2) for fit in fits
#         ]
#         ```
#
#         Least squares finds {{ valued[0]:.0% }} of the true value, and Huber's fit only {{ valued[1]:.0% }}. It gives little weight to value that is really there, so the shop should use least squares. Rare phones and typos both give large positive residuals. You must know where the prices came from to choose the fit.
#         {{ assert valued[1] < 0.9 and abs(valued[0] - 1) < 0.07 }}
#
# ## A bad value in real data
#
# These are the real bicycle rentals of the lecture, for the hour from 17:00. The weather columns are scaled to lie between 0 and 1.

# %%
# run id="ranges" caption="The range of each column on the real evenings."
from snippets.data import FOLDER

bikes = pd.read_csv(FOLDER / "bike_sharing.csv")
evenings = bikes.query("hr == 17")
evenings[["temp", "hum", "bikers"]].agg(["min", "median", "max"])

# %% [markdown]
# !!! exercise long "Dry air in the rain"
#     One value in [](#ranges) cannot be true. Find its row, and read `weathersit` for the whole of that day in `bikes`. Then fit least squares of `bikers` on `temp` and `hum`, with and without that row. Put the two slopes of `hum` in the list `slopes`. Would the robust z-score of the first fit have flagged the row?
#
#     ??? solution
#         ```python run check="slopes"
#         wrong = evenings["hum"] == 0
#         weather, rentals = evenings[["temp", "hum"]], evenings["bikers"]
#         with_row = LinearRegression().fit(weather, rentals)
#         without = LinearRegression().fit(weather[~wrong], rentals[~wrong])
#         slopes = [with_row.coef_[1], without.coef_[1]]
#
#         r = rentals - with_row.predict(weather)
#         z = (r - r.median()) / robust_sd(r)
#         ```
#
#         On day {{ evenings.day[wrong].item() }}, the humidity is zero, although it rained or snowed for most of that day. This is a recording error. Without that one row, the slope changes from {{ slopes[0]:.0f }} to {{ slopes[1]:.0f }}. The row's robust z-score is {{ z[wrong].item():.1f }}, so the rule does not flag it. The range of the column showed it at once.
#         {{ assert bikes.weathersit[bikes.day == evenings.day[wrong].item()].str.contains("rain").mean() > 0.5 }}
#         {{ assert abs(z[wrong].item()) < 3 }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
