# %% [markdown]
# # Practice: linear regression
#
# In this notebook you write least squares yourself, check it against scikit-learn, and then see how it can fail. Try each exercise before you open its solution. Give your result the name that the exercise asks for, so that the downloaded notebook can check it.
#
# ## The listings
#
# These listings of used phones are simulated. `years_newer` counts years since 2016, and `memory` is in GB. `grade` is the rank of the condition: 0 for fair, 1 for good and 2 for excellent.

# %%
# run id="listings" caption="The first of the simulated listings. Prices are in UAH."
import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from snippets.phones import simulated_listings
from snippets.style import BLUE, GREY, figure

SEED = 1
rng = np.random.default_rng(SEED)

phones = simulated_listings(seed=SEED)
variables = ["years_newer", "memory", "grade"]
y = phones.price.to_numpy()
phones[[*variables, "price"]].head()

# %% [markdown]
# ## One variable
#
# !!! exercise "Write the formula"
#     Write a function `fit_line(x, y)` for two NumPy arrays. It returns the intercept and the slope, from the [lecture's formulas](index.md#by-hand). Use it to fit the price to `years_newer`, and say what each number means.
#
#     ??? solution
#         ```python run check="fit_line(np.array([1, 2, 4, 7]), np.array([3, 2, 8, 9]))"
#         def fit_line(x, y):
#             dx, dy = x - x.mean(), y - y.mean()
#             slope = np.sum(dx * dy) / np.sum(dx**2)
#             return y.mean() - slope * x.mean(), slope
#
#
#         intercept, slope = fit_line(phones.years_newer.to_numpy(), y)
#         ```
#
#         A phone that is a year newer costs {{ slope:,.0f }} UAH more, on average. The intercept, {{ intercept:,.0f }} UAH, is the predicted price of a phone from 2016. It has a meaning because we count the years from 2016, and not from the year 0.
#         {{ assert np.allclose([slope, intercept], np.polyfit(phones.years_newer, y, 1)) }}
#
# ## Several variables
#
# Put a column of ones in front of the explanatory variables, so that the intercept becomes one more coefficient. This table is called the **design matrix**. In NumPy, `X @ beta` multiplies each column by its coefficient and adds up each row. This gives all the predictions at once.

# %%
X = np.column_stack([np.ones(len(phones)), phones[variables]])
guess = np.array([1_000, 1_000, 10, 500])
print(X[:3])
print(X[:3] @ guess)

# %% [markdown]
# Check the first prediction on a calculator.
#
# If the residuals still rose or fell with some column, we could improve the fit by changing that column's coefficient. So multiply any column by the residuals, row by row. At the best fit, these products must sum to zero. With $r = y - X\hat\beta$, these conditions are the **normal equations**:
#
# $$
# X^\top X \hat\beta = X^\top y. \label{normal}
# $$
#
# $X^\top$ is the table with its rows and columns swapped, which NumPy writes `X.T`.
#
# !!! exercise "Solve the normal equations"
#     `np.linalg.solve(A, b)` finds the vector `v` for which `A @ v` equals `b`. Use it to find the four coefficients, and store them in `beta`. Compare them with those of `LinearRegression`, which needs the table without the column of ones.
#
#     ??? solution
#         ```python run check="beta"
#         beta = np.linalg.solve(X.T @ X, X.T @ y)
#         library = LinearRegression().fit(phones[variables], y)
#         print(beta.round(1))
#         print(library.intercept_.round(1), library.coef_.round(1))
#         ```
#
#         They agree. The slope of the year is {{ beta[1]:,.0f }} UAH, close to its slope alone. The simulation draws year, memory and condition independently, so there is no confounder.
#         {{ assert np.allclose(beta, [library.intercept_, *library.coef_])
#            and abs(beta[1] / slope - 1) < 0.05 }}
#
# !!! exercise "Change the unit"
#     Measure memory in MB, with a thousand MB in one GB. Say what will happen to each coefficient. Then fit again, and store the three slopes in `slopes_mb`.
#
#     ??? solution
#         ```python run check="slopes_mb"
#         rescaled = phones[variables].assign(memory=phones.memory * 1000)
#         slopes_mb = LinearRegression().fit(rescaled, y).coef_
#         print(slopes_mb.round(4).tolist())
#         ```
#
#         The slope of memory is a thousand times smaller. The other coefficients and all the predictions stay the same.
#         {{ assert np.allclose(slopes_mb, beta[1:] / [1, 1000, 1]) }}
#
# ## Look at the residuals
#
# Correct arithmetic does not show that a plane suits the data. For that, plot the residuals against the predictions. We do this for our phones, and for real bicycle rentals from 13:00 to 14:00, fitted to the temperature alone.

# %%
from snippets.data import FOLDER

bikes = pd.read_csv(FOLDER / "bike_sharing.csv")
midday = bikes[bikes.hr == 13]

model = LinearRegression().fit(phones[variables], y)
price_hat = model.predict(phones[variables])
rentals = LinearRegression().fit(midday[["temp"]], midday.bikers)
rentals_hat = rentals.predict(midday[["temp"]])
r = midday.bikers - rentals_hat

# %%
# run code="fold" id="residuals" caption="Residuals of two fits." alt="On the left, the residuals form a level band of even width. On the right, they spread more widely as the prediction grows, and are mostly negative at both ends."
fig, (left, right) = figure(1, 2, height=3)
left.plot(price_hat, y - price_hat, "o", color=BLUE, markersize=2)
left.set(title="Simulated phones", xlabel="Prediction, UAH", ylabel="Residual")
right.plot(rentals_hat, r, "o", color=BLUE, markersize=2)
right.set(title="Real rentals", xlabel="Prediction, rentals")
for ax in (left, right):
    ax.axhline(0, color=GREY)

# %% [markdown]
# The left panel of [](#residuals) is what you hope to see: a level band of even width. The right panel has two faults. The residuals are negative on average on the coldest and the hottest days, so the true form is a curve. They also spread more on warm days. Most of the high points are days off, which this model cannot see.
# {{ assert r[midday.temp < 0.2].mean() < -10
#    and r[midday.temp > 0.85].mean() < -10
#    and midday.workingday[r > 100].mean() < 0.2
#    and r[midday.temp > 0.5].std() > 1.3 * r[midday.temp < 0.35].std() }}
#
# !!! exercise "Fit a curve"
#     Add the square of `temp` as a second column, and fit the rentals again. Store the new RSS in `curve_rss`. The curve $\beta_0 + \beta_1 x + \beta_2 x^2$ has its top at $x = -\beta_1 / (2 \beta_2)$. At which temperature is that?
#
#     ??? solution
#         ```python run check="curve_rss"
#         squared = midday[["temp"]].assign(temp_squared=midday.temp**2)
#         curve = LinearRegression().fit(squared, midday.bikers)
#         curve_rss = np.sum((midday.bikers - curve.predict(squared)) ** 2)
#         top = -curve.coef_[0] / (2 * curve.coef_[1])
#         ```
#
#         The RSS falls from {{ np.sum(r**2):,.0f }} to {{ curve_rss:,.0f }}. The predicted rentals are highest at a temperature of {{ top:.2f }}, and fall on hotter days. This is still linear regression, because the prediction is a sum of columns times coefficients.
#         {{ assert curve.coef_[1] < 0 and top < midday.temp.max() }}
#
# ## Two columns that say the same
#
# Return to the phones, and add each phone's age in 2024. It follows exactly from the year. What do you expect the slopes to be?

# %%
twice = phones[variables].assign(age=2024 - phones.year)
doubled = LinearRegression().fit(twice, y)
print(pd.Series(doubled.coef_, twice.columns).round().to_string())

# %% [markdown]
# No two phones differ in age and are equal in year, so "other things equal" has no meaning. Many sets of coefficients fit equally well, and scikit-learn chooses one with no warning. The predictions are the same as before. But the year's slope of {{ model.coef_[0]:,.0f }} UAH is now divided between two columns. This is also why we drop one of the one-hot columns.
# {{ assert np.allclose(doubled.predict(twice), price_hat)
#    and np.isclose(doubled.coef_[0] - doubled.coef_[3], model.coef_[0])
#    and doubled.coef_[0] < 0.9 * model.coef_[0] }}
#
# Real tables more often have columns that are *almost* copies. We add a second date, which differs from the year by a few random days. We repeat this many times.

# %%
# run id="copies" caption="The first five fits with a near copy of the year. Slopes are in UAH a year."
fits = []
for _ in range(200):
    copy = phones.years_newer + rng.normal(0, 0.01, len(phones))
    table = np.column_stack([X[:, 1:], copy])
    fits.append(LinearRegression().fit(table, y).coef_[[0, 3]])
fits = pd.DataFrame(fits, columns=["Original", "Near copy"])
fits["Sum"] = fits.sum(axis=1)
fits.head().round(0)

# %% [markdown]
# The year's slope is negative in {{ (fits.Original < 0).mean():.0% }} of the {{ len(fits) }} fits. Yet the sum of the two slopes in [](#copies) hardly changes. The data show what the two columns are worth together, but not how to divide it. This is called **collinearity**. It does little harm to predictions for similar rows, but you cannot read the single coefficients.
# {{ assert (fits.Original < 0).mean() > 0.2
#    and (abs(fits.Sum / model.coef_[0] - 1) < 0.01).all() }}
#
# !!! exercise "Collinearity in real data"
#     The bicycle file has `temp`, and also `atemp`, the temperature as it feels. With statsmodels, fit `bikers` in `midday` to `temp` alone, and then to both. Store the two standard errors of `temp` in a list `errors`. A fit gives one as `fit.bse["temp"]`. What has happened?
#
#     ??? solution
#         ```python run check="errors"
#         import statsmodels.formula.api as smf
#
#         formulas = ["bikers ~ temp", "bikers ~ temp + atemp"]
#         errors = [smf.ols(f, data=midday).fit().bse["temp"] for f in formulas]
#         ```
#
#         The standard error grows from {{ errors[0]:.0f }} to {{ errors[1]:.0f }}. The two temperatures are almost copies, so the data cannot separate their slopes. If you want to read the slope, keep only one of them.
#         {{ assert errors[1] > 5 * errors[0] and midday.temp.corr(midday.atemp) > 0.98 }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
#
# The bicycle data are H. Fanaee-T's [*Bike Sharing*](https://doi.org/10.24432/C5W894), from the UCI Machine Learning Repository, under CC BY 4.0.
