# ---
# description: Fit a logistic regression by hand, check it against scikit-learn, and see where it fails.
# ---

# %% [markdown]
# # Practice: logistic regression
#
# You will fit a logistic regression in NumPy, check it against scikit-learn, and see two ways in which it fails. Read the [lecture](index.md) first. Try each exercise before you open its solution. The later cells run without your answers.
#
# We start with simulated loans, and $Y = 1$ is a default. The matrix `X` has a column of ones and a column of debts. So `X @ beta` is the linear predictor of every loan.

# %%
# run caption="The first of the simulated loans. Debt is a percentage of income."
import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from snippets.loans import simulate_loans
from snippets.logistic import penalty  # shown in the lecture

SEED = 1
rng = np.random.default_rng(SEED)

loans = simulate_loans(1000, rng)
x, y = loans["debt"].to_numpy(), loans["defaulted"].to_numpy()
X = np.column_stack([np.ones(len(x)), x])
loans[["debt", "defaulted"]].head()

# %% [markdown]
# ## The likelihood
#
# !!! exercise "The log-likelihood"
#     Write the logistic function, `sigma(z)`. Then write `log_likelihood(beta, X, y)`. What is the log-likelihood of the baseline, which gives everyone the overall share of defaults?
#
#     ??? solution
#         ```python run check="log_likelihood(np.array([-3, 0.05]), X, y)"
#         def sigma(z):
#             return 1 / (1 + np.exp(-z))
#
#
#         def log_likelihood(beta, X, y):
#             p = sigma(X @ beta)
#             return np.log(np.where(y == 1, p, 1 - p)).sum()
#
#
#         flat = np.array([np.log(y.mean() / (1 - y.mean())), 0])
#         baseline = log_likelihood(flat, X, y)
#         ```
#
#         The baseline has a slope of zero. Its intercept is the log-odds of the share of defaults, {{ y.mean():.1% }}. Its log-likelihood is {{ baseline:.1f }}.
#
# The simplest way to find a maximum is to try many curves. Here is a grid of intercepts and slopes.

# %%
grid = [
    np.array([intercept, slope])
    for intercept in np.linspace(-8, 0, 33)
    for slope in np.linspace(0, 0.15, 31)
]

# %% [markdown]
# !!! exercise "Try every curve"
#     Find the element of `grid` with the largest log-likelihood, and call it `on_grid`. Why is this a poor method for ten variables?
#
#     ??? solution
#         ```python run check="on_grid"
#         on_grid = max(grid, key=lambda beta: log_likelihood(beta, X, y))
#         ```
#
#         The best of the {{ len(grid):, }} curves has an intercept of {{ on_grid[0]:.2f }} and a slope of {{ on_grid[1]:.3f }}. Its log-likelihood is {{ log_likelihood(on_grid, X, y):.1f }}, far above the baseline's. But each new variable would multiply the work by about thirty.
#         {{ assert log_likelihood(on_grid, X, y) > baseline + 50 }}
#
# ## Improve the curve step by step
#
# The **gradient** lists the derivatives of the log-likelihood, one for each coefficient. They are the two sums from the lecture, $\sum_i (y_i - p_i)$ and $\sum_i (y_i - p_i) \, x_i$. In NumPy, they are `X.T @ (y - p)`. A small step in the direction of the gradient raises the log-likelihood.
#
# !!! exercise long "Follow the gradient"
#     Write `ascend(X, y, rate, steps)`, which returns the coefficients. Start with zeros. At each step, add `rate * gradient / len(y)`. Try `rate=0.002` and `steps=500`. Then standardise the debt: subtract its mean and divide by its standard deviation. Try again with `rate=2`. Compare the log-likelihoods.
#
#     ??? solution
#         ```python run check="ascend(X, y, 0.002, 500)"
#         def ascend(X, y, rate, steps):
#             beta = np.zeros(X.shape[1])
#             for _ in range(steps):
#                 gradient = X.T @ (y - sigma(X @ beta))
#                 beta += rate * gradient / len(y)
#             return beta
#
#
#         standard = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()])
#         slow = log_likelihood(ascend(X, y, 0.002, 500), X, y)
#         fast = log_likelihood(ascend(standard, y, 2, 500), standard, y)
#         ```
#
#         The first run reaches only {{ slow:.1f }}, which is worse than the baseline. The debts are large numbers, so the steps must be tiny, and the intercept changes very slowly. With standardised debt, the run reaches {{ fast:.1f }}. No point of the grid is better. This is why libraries advise you to scale your variables.
#         {{ assert slow < baseline and fast >= log_likelihood(on_grid, X, y) }}
#
# scikit-learn uses a faster method of the same kind. It adds the column of ones itself.

# %%
model = LogisticRegression(**penalty(0)).fit(x[:, None], y)
print(model.intercept_.round(2), model.coef_[0].round(3))

# %% [markdown]
# !!! exercise "Check the library"
#     Get each loan's probability of default from `model`. Put their sum in `expected`, rounded to a whole number. Compare it with the number of defaults. Then add up the results of `model.predict`, which gives 0 or 1 for each loan. Why is this sum different?
#
#     ??? solution
#         ```python run check="expected"
#         expected = round(model.predict_proba(x[:, None])[:, 1].sum())
#         ```
#
#         The probabilities add up to {{ expected }}, which is the number of defaults. The lecture's first condition requires this. The sum of `predict` is only {{ model.predict(x[:, None]).sum() }}. That method returns 1 where the probability is above a half, and 0 elsewhere.
#         {{ assert expected == y.sum() > model.predict(x[:, None]).sum() }}
#         {{ assert abs(fast - log_likelihood(np.append(model.intercept_, model.coef_), X, y)) < 0.01 }}
#
# ## Outcomes that separate
#
# In these six invented loans, everyone with a high debt defaulted and everyone else repaid.

# %%
few_debts = np.array([[15], [25], [35], [45], [55], [65]])
few_outcomes = np.array([0, 0, 0, 1, 1, 1])

# %% [markdown]
# !!! exercise "A slope with no limit"
#     Fit these loans with `penalty(100)`, `penalty(10)` and `penalty(1)`. Put the three slopes in the list `slopes`, rounded to one decimal place. What would happen with weaker and weaker penalties?
#
#     ??? solution
#         ```python run check="slopes"
#         fits = [
#             LogisticRegression(**penalty(alpha)).fit(few_debts, few_outcomes)
#             for alpha in [100, 10, 1]
#         ]
#         slopes = [round(fit.coef_.item(), 1) for fit in fits]
#         ```
#
#         The slopes are {{ slopes[0] }}, {{ slopes[1] }} and {{ slopes[2] }}. They would keep growing, because the likelihood has no maximum. Your choice of penalty decides the slope. These loans suggest that risk rises with debt, but they cannot say how fast.
#         {{ assert 0 < slopes[0] < slopes[1] < slopes[2] }}
#
# ## The wrong shape
#
# A logistic curve only rises or only falls. We simulate another lender, whose youngest and oldest borrowers are both risky. Then we fit age alone, and age together with its square.

# %%
# run id="bend" caption="Two logistic models of simulated loans whose risk is lowest in middle age." alt="The observed shares form a U. The model with age alone is almost flat. The model with age and its square follows the U."
from snippets.logistic_figures import draw_fits

age = rng.uniform(20, 70, 4000)
decades = (age - 45) / 10
defaulted = rng.binomial(1, 1 / (1 + np.exp(2.5 - 0.5 * decades**2)))


def fitted(*columns):
    table = np.column_stack(columns)
    return LogisticRegression().fit(table, defaulted).predict_proba(table)[:, 1]


straight, bent = fitted(decades), fitted(decades, decades**2)
curves = {"Age alone": straight, "Age and its square": bent}
draw_fits(age, defaulted, curves, "Age, years")

# %% [markdown]
# With age alone, the fit in [](#bend) gives everyone between {{ straight.min():.0% }} and {{ straight.max():.0% }}, and no warning. You might conclude that age does not matter. With the square, the probabilities run from {{ bent.min():.0% }} to {{ bent.max():.0% }}. A slope near zero only means that the log-odds have no *straight* trend. Always draw the observed shares.
# {{ assert np.ptp(straight) < 0.12 and np.ptp(bent) > 0.45 }}
#
# ## Real calls
#
# A Portuguese bank telephoned its clients to offer a deposit. Here $Y = 1$ means that the client accepted. The column `housing` says whether the client has a housing loan, and `loan` whether she has a personal loan. The data are from S. Moro, P. Rita and P. Cortez (CC BY 4.0).

# %%
# run caption="The first of the real calls."
from snippets.data import FOLDER

calls = pd.read_csv(FOLDER / "bank_marketing.csv")
calls[["housing", "loan", "deposit"]].head()

# %% [markdown]
# !!! exercise long "Who accepts?"
#     Fit a logistic regression of `deposit` on `housing` and `loan`, with no penalty. Code "yes" as 1. Put the two odds ratios in the array `ratios`, rounded to one decimal place. Then describe the result for a manager, with two probabilities.
#
#     ??? solution
#         ```python run check="ratios"
#         has_loan = (calls[["housing", "loan"]] == "yes").to_numpy()
#         bank = LogisticRegression(**penalty(0))
#         bank.fit(has_loan, calls["deposit"] == "yes")
#         ratios = np.exp(bank.coef_[0]).round(1)
#         neither, both = bank.predict_proba([[0, 0], [1, 1]])[:, 1]
#         ```
#
#         The odds ratios are {{ ratios[0] }} and {{ ratios[1] }}, so each kind of loan goes with about half the odds. For the manager: "The model expects {{ neither:.0% }} of clients with no loan to accept, and {{ both:.0% }} of those with both loans."
#         {{ assert (abs(ratios - 0.5) < 0.11).all() }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
