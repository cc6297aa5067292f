# ---
# description: Build a pipeline for real loans, correct it for oversampling, and study three mistakes.
# ---

# %% [markdown]
# # Practice: a lending decision
#
# You will build a pipeline for real loans and correct it for oversampling. Then you will study three mistakes. Try each exercise before you read on.
#
# The loans are the South German Credit data of Hans Hofmann, corrected by Ulrike Grömping (CC BY 4.0). The [lecture](index.md) describes them. We use only its training loans.

# %%
import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    StratifiedKFold,
    cross_val_predict,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from snippets.data import FOLDER

SEED = 1
loans = pd.read_csv(FOLDER / "south_german_credit.csv")
loans, _ = train_test_split(
    loans, test_size=0.3, random_state=SEED,
    stratify=loans["credit_risk"] == "bad",
)
y = (loans["credit_risk"] == "bad").to_numpy(dtype=int)
X = loans.drop(columns=["credit_risk", "personal_status_sex", "foreign_worker"])
X.loc[X["job"].str.contains("unskilled"), "job"] = "unskilled"

bank_rate, missed_cost, needless_cost = 0.05, 5, 1
threshold = needless_cost / (needless_cost + missed_cost)

# %% [markdown]
# ## Build a pipeline
#
# !!! exercise "Two variables"
#     Build a pipeline that standardises `duration`, one-hot encodes `status`, and ends with `LogisticRegression()`. Keep a column for every level. Fit it to `X` and `y`, and call it `small`. How many columns does the regression receive?
#
#     ??? solution
#         ```python run check="small.predict_proba(X)[:5, 1].round(2)"
#         small = make_pipeline(
#             make_column_transformer(
#                 (StandardScaler(), ["duration"]), (OneHotEncoder(), ["status"])
#             ),
#             LogisticRegression(),
#         ).fit(X, y)
#         ```
#
#         It receives {{ small[-1].n_features_in_ }} columns: one for the duration, and one for each level of the account. The transformer drops the columns that you do not name.
#
# The full model chooses its columns by their type, so it still works when we add or remove a variable. `model[0]` is the encoder and `model[-1]` is the regression.

# %%
# run id="weights" caption="The five largest coefficients of the full model, in log-odds."
from snippets.logistic import penalty

one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
encoder = make_column_transformer(
    (StandardScaler(), make_column_selector(dtype_include="number")),
    (one_hot, make_column_selector(dtype_exclude="number")),
    verbose_feature_names_out=False,
)
model = make_pipeline(encoder, LogisticRegression(**penalty(10))).fit(X, y)

slopes = pd.DataFrame({
    "Column": model[0].get_feature_names_out(),
    "Coefficient": model[-1].coef_[0],
})
slopes.nlargest(5, "Coefficient").round(2).reset_index(drop=True)

# %% [markdown]
# The columns in [](#weights) go with a higher risk. These are associations, not causes. To judge the model, we need held-out probabilities.

# %%
folds = StratifiedKFold(5, shuffle=True, random_state=SEED)


def held_out(variables, target):
    return cross_val_predict(
        model, variables, target, cv=folds, method="predict_proba"
    )[:, 1]


p = held_out(X, y)

# %% [markdown]
# ## Correct for oversampling
#
# Defaults are {{ y.mean():.0% }} of these loans, and were about {{ bank_rate:.0% }} of the bank's.
#
# !!! exercise "The correction"
#     Compute the two weights, and use them to correct `p` to the bank's base rate. Call the result `p_bank`. Then take the weighted mean of `p_bank` over the rows. What should it be?
#
#     ??? solution
#         ```python run check="p_bank"
#         w1, w0 = bank_rate / y.mean(), (1 - bank_rate) / (1 - y.mean())
#         p_bank = w1 * p / (w1 * p + w0 * (1 - p))
#         mean_risk = np.average(p_bank, weights=np.where(y == 1, w1, w0))
#         ```
#
#         It should be near the bank's base rate, and it is {{ mean_risk:.1% }}. Check every correction in this way.
#         {{ assert abs(mean_risk - bank_rate) < 0.005 }}
#
# !!! exercise "The cost at the bank"
#     Refuse when the corrected probability is above `threshold`. Compute the cost per hundred applicants at the bank, and call it `bank_cost`.
#
#     ??? solution
#         ```python run check="bank_cost"
#         granted = p_bank <= threshold
#         bank_cost = 100 * (
#             bank_rate * granted[y == 1].mean() * missed_cost
#             + (1 - bank_rate) * (~granted[y == 0]).mean() * needless_cost
#         )
#         ```
#
#         The cost is {{ bank_cost:.1f }} units. Granting everyone costs {{ 100 * bank_rate * missed_cost:.0f }}.
#
# ## First mistake: no correction, or two
#
# One analyst corrects the probabilities. Another does not know this, and corrects the threshold too. That is the same as correcting the probabilities twice.

# %%
# run id="twice" caption="Three ways to use the same model. Costs are per hundred applicants, at the bank's base rate."
from snippets.credit import row_costs, shift_probability, weights

costs = np.array([[0, missed_cost], [needless_cost, 0]])
once = shift_probability(p, y.mean(), bank_rate)
twice = shift_probability(once, y.mean(), bank_rate)
damage = pd.DataFrame([
    {
        "Corrections": times,
        "AUC": round(roc_auc_score(y, q), 3),
        "Refused, %": 100 * np.mean(weights(y, bank_rate) * (q > threshold)),
        "Cost": 100 * row_costs(y, q > threshold, bank_rate, costs).mean(),
    }
    for times, q in enumerate([p, once, twice])
])
damage.round({"Refused, %": 1, "Cost": 1})

# %% [markdown]
# With no correction, the bank refuses {{ damage["Refused, %"][0]:.0f }}% of its customers. With two, it refuses almost nobody, so the model has almost no effect. The AUC in [](#twice) is the same in all three rows.
# {{ assert damage["AUC"].nunique() == 1 and damage["Refused, %"][2] < 0.5 }}
#
# ## Second mistake: trusting the file's precision
#
# "Most of the people whom we refuse would have defaulted." This is a statement about precision. Does it stay true at another base rate?

# %%
# run id="precision" caption="Precision of the same rule at different base rates." alt="Precision rises with the base rate. It is above one half at the file's base rate, and far below one half at the bank's."
from snippets.style import BLUE, GREEN, RED, figure

refused = once > threshold
stopped, needless = refused[y == 1].mean(), refused[y == 0].mean()


def precision(rate):
    return rate * stopped / (rate * stopped + (1 - rate) * needless)


rates = np.linspace(0, 0.4, 81)
fig, ax = figure(height=3)
ax.plot(rates, precision(rates), color=BLUE)
ax.plot(y.mean(), precision(y.mean()), "X", color=RED, ms=9, label="File")
ax.plot(bank_rate, precision(bank_rate), "D", color=GREEN, ms=8, label="Bank")
ax.set(xlabel="Base rate", ylabel="Precision", ylim=(0, 1))
legend = ax.legend(loc="lower right")

# %% [markdown]
# In [](#precision), {{ precision(y.mean()):.0% }} of the refused loans in the file are defaults. At the bank, only {{ precision(bank_rate):.0% }} would be. The rule can still save money, because it needs only one default in six refusals to break even.
# {{ assert precision(y.mean()) > 0.5 > precision(bank_rate) > threshold }}
# {{ assert np.isclose(threshold, 1 / 6) }}
#
# ## Third mistake: assuming that a removed column is gone
#
# We removed the column that marks foreign workers. Can the other variables tell who they are?

# %%
foreign = (loans["foreign_worker"] == "yes").to_numpy(dtype=int)
foreign_auc = roc_auc_score(foreign, held_out(X, foreign))

# %% [markdown]
# Guessing gives an AUC of one half, and the other variables give {{ foreign_auc:.2f }}. There are only {{ foreign.sum() }} foreign workers, so this figure is rough. But a model can clearly treat groups differently without seeing their labels. Keep such columns out of the model, and use them to check its decisions.
# {{ assert foreign_auc > 0.65 }}
#
# ## Your turn
#
# !!! exercise "Without age"
#     Suppose that the law forbids the use of age. Compute the held-out AUC without it, and call it `auc_without_age`. How much does the model lose?
#
#     ??? solution
#         ```python run check="auc_without_age"
#         auc_without_age = roc_auc_score(y, held_out(X.drop(columns="age"), y))
#         ```
#
#         The AUC is {{ roc_auc_score(y, p):.3f }} with age and {{ auc_without_age:.3f }} without it. The model loses almost nothing.
#         {{ assert abs(auc_without_age - roc_auc_score(y, p)) < 0.01 }}
#
# !!! exercise "Explain a refusal"
#     Find the training loan to which `model` gives the highest risk. For each encoded column, subtract the column's mean from this loan's value, and multiply by the coefficient. Call the array `added`. Which three columns add most to the log-odds?
#
#     ??? solution
#         ```python run check="added"
#         encoded = model[0].transform(X)
#         z = model.decision_function(X)  # the log-odds
#         added = (encoded[z.argmax()] - encoded.mean(axis=0)) * model[-1].coef_[0]
#         reasons = pd.DataFrame({"Column": slopes["Column"], "Added": added})
#         reasons.nlargest(3, "Added").round(2).reset_index(drop=True)
#         ```
#
#         All the amounts add up to {{ added.sum():.2f }}, the distance of this loan from the mean log-odds. That is why a logistic regression is easy to explain. A column can also add risk by being zero, when the borrower lacks something good.
#         {{ assert np.isclose(added.sum(), z.max() - z.mean()) }}
#
# Here is an invented column: the number of reminder letters sent during the loan.

# %%
letters = np.random.default_rng(SEED).poisson(1 + 3 * y)

# %% [markdown]
# !!! exercise "A variable from the future"
#     Add `letters` to the variables. Compute the held-out AUC, and call it `auc_with_letters`. Why does cross-validation not protect you?
#
#     ??? solution
#         ```python run check="auc_with_letters"
#         auc_with_letters = roc_auc_score(y, held_out(X.assign(letters=letters), y))
#         ```
#
#         The AUC rises from {{ roc_auc_score(y, p):.2f }} to {{ auc_with_letters:.2f }}. The held-out rows contain the leak too, and so would a test set. On the day of the decision, no letters have been sent. You find this leak only by asking when each variable becomes known.
#         {{ assert auc_with_letters > roc_auc_score(y, p) + 0.1 }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
