# %% [markdown]
# # Practice: tabular data
#
# In this notebook you check a real file, encode a table yourself, and then see three ways in which an encoding goes wrong. Try each exercise before you open its solution. Give your result the name that the exercise asks for, so that the downloaded notebook can check it.
#
# ## A first look at a real file
#
# Each row of this file is one hour of 2011 at a bicycle rental service in Washington. The target, `bikers`, is the number of rentals in that hour. The service wants to predict it one day ahead.
#
# | Column | Meaning |
# |---|---|
# | `day`, `hr` | Day of the year, and hour of the day |
# | `weathersit` | Kind of weather |
# | `temp`, `hum` | Temperature and humidity, scaled from 0 to 1 |
# | `casual`, `registered` | Rentals by occasional users, and by members |
#
# The bicycle data are H. Fanaee-T's [*Bike Sharing*](https://doi.org/10.24432/C5W894), from the UCI Machine Learning Repository, under CC BY 4.0.

# %%
# run id="bikes" caption="The first two of the real hours. The table is turned: each hour is a column here."
import numpy as np
import pandas as pd

from snippets.data import FOLDER

columns = ["day", "hr", "weathersit", "temp", "hum", "casual", "registered"]
bikes = pd.read_csv(FOLDER / "bike_sharing.csv")[[*columns, "bikers"]]
bikes.head(2).astype(str).T

# %% [markdown]
# !!! exercise "Count the rows"
#     How many hours of 2011 have no row? Store the number in `absent`. Then find the smallest value of `bikers`. What may have happened to some of the absent hours?
#
#     ??? solution
#         ```python run check="absent"
#         absent = 365 * 24 - len(bikes)
#         print(absent, bikes.bikers.min())
#         ```
#
#         There are {{ absent }} absent hours, and no row has zero rentals. Probably an hour with no rentals was not recorded. Then a model trained on this file never sees the quietest hours. `isna()` cannot find rows that are not there.
#         {{ assert absent > 0 and bikes.bikers.min() == 1 }}
#
# !!! exercise "Find the impossible value"
#     Run `bikes.describe()`. One weather column has a value that cannot be true. Store the number of rows with this value in `impossible`. On which days are they, and what would you do with them?
#
#     ??? solution
#         ```python run check="impossible"
#         dry = bikes[bikes.hum == 0]
#         impossible = len(dry)
#         print(impossible, dry.day.unique(), list(dry.weathersit.unique()))
#         ```
#
#         Outdoor air never has a humidity of zero. All {{ impossible }} such rows are from day {{ dry.day.iloc[0] }}, when it also rained or snowed. Probably the instrument failed. Replace these zeros with `NaN`, and treat them as missing values.
#         {{ assert dry.day.nunique() == 1 and dry.weathersit.str.contains("rain").any() }}
#
# !!! exercise "Find the leakage"
#     Two columns together give the target exactly. Find them, and store in `matching` the number of rows in which they do. May a model use them? What about the weather columns?
#
#     ??? solution
#         ```python run check="matching"
#         matching = (bikes.casual + bikes.registered == bikes.bikers).sum()
#         ```
#
#         In all {{ matching:, }} rows, `casual` and `registered` add up to `bikers`. They are known only after the hour, so they are leakage. The weather is also measured during the hour. One day ahead you would have only a forecast, so a model will look somewhat better on this file than in real use.
#         {{ assert matching == len(bikes) }}
#
# ## Encode by hand
#
# These loans are simulated, and low earners often leave their income blank. `mask` turns the chosen values into gaps. A **seed** fixes the random numbers, so you get the same table on every run.

# %%
# run id="loans" caption="The first rows of the simulated loans. Income is in UAH a month."
from snippets.tabular import leaves_blank, simulate_loans

SEED = 1
rng = np.random.default_rng(SEED)

loans = simulate_loans(2_000, rng)
true_income = loans.income.copy()  # known only in a simulation
loans["income"] = true_income.mask(leaves_blank(true_income, rng))
loans.head(6)

# %% [markdown]
# !!! exercise short "A binary and an ordinal variable"
#     Encode `defaulted` as 0 and 1, and `rating` as ranks from 0 for low. Store the default rate in `rate`, as a share between 0 and 1. Store the mean rank in `mean_rank`.
#
#     ??? solution
#         ```python run check="[rate, mean_rank]"
#         rate = (loans.defaulted == "yes").astype(int).mean()
#         mean_rank = loans.rating.map({"low": 0, "medium": 1, "high": 2}).mean()
#         ```
#
#         The default rate is {{ rate:.3f }}, and the mean rank is {{ mean_rank:.2f }}.
#
# !!! exercise "A nominal variable"
#     Write a function `one_hot(values, categories)` for two lists of words. It returns a NumPy array of zeros and ones, with a row for each value and a column for each category. Do not use `get_dummies`.
#
#     ??? solution
#         ```python run check="one_hot(['b', 'a', 'b', 'c'], ['a', 'b', 'c'])"
#         def one_hot(values, categories):
#             rows = [[value == name for name in categories] for value in values]
#             return np.array(rows, dtype=int)
#
#
#         print(one_hot(["nurse", "driver"], ["driver", "nurse", "teacher"]))
#         ```
#
#         The list of categories is an argument, so the columns stay the same when a category is absent from the values.
#
# !!! exercise "A continuous variable with gaps"
#     Fill the gaps in `loans.income` with the median. Then standardise the filled column, and store it in `standardised`. Use `np.std`, which divides by $n$. Compare the mean and the standard deviation of the filled column with those of `true_income`.
#
#     ??? solution
#         ```python run check="np.asarray(standardised)[:5]"
#         filled = loans.income.fillna(loans.income.median())
#         standardised = (filled - filled.mean()) / np.std(filled)
#         ```
#
#         The filled column has a mean of {{ filled.mean():,.0f }} UAH, but the true mean is {{ true_income.mean():,.0f }} UAH. It is too high, because the blanks hide low incomes. The standard deviation is {{ np.std(filled):,.0f }} UAH instead of {{ np.std(true_income):,.0f }} UAH, because every filled value is near the centre. Filling prepares a table for a model. It does not correct the table's summaries.
#         {{ assert filled.mean() > true_income.mean() and np.std(filled) < np.std(true_income) }}
#
# ## Encode with scikit-learn
#
# A **pipeline** runs several steps in turn. This one fills the gaps and then standardises. An encoder expects a table, so even a single column's name goes in double brackets.

# %%
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler

fill_and_scale = make_pipeline(
    SimpleImputer(strategy="median"), StandardScaler()
)
print(fill_and_scale.fit_transform(loans[["income"]])[:3])

# %% [markdown]
# `fit_transform` is `fit` followed by `transform`. Compare these numbers with your own `standardised`.
#
# !!! exercise "The whole table"
#     Build a column transformer as in the [lecture](index.md#encoding-with-scikit-learn). In this order, it gives ranks for `rating`, one-hot columns without the first category for `occupation` and `guarantor`, and `fill_and_scale` for `income`. Store the encoded loans in `X`. How many columns does it have?
#
#     ??? solution
#         ```python run check="np.asarray(X)[:5]"
#         from sklearn.compose import make_column_transformer
#         from sklearn.preprocessing import OneHotEncoder
#
#         transformer = make_column_transformer(
#             (OrdinalEncoder(categories=[["low", "medium", "high"]]), ["rating"]),
#             (OneHotEncoder(drop="first"), ["occupation", "guarantor"]),
#             (fill_and_scale, ["income"]),
#         )
#         X = transformer.fit_transform(loans)
#         print(X[:3].round(2))
#         ```
#
#         It has {{ X.shape[1] }} columns: two for occupation, and one for each other variable. The last column equals the one that you standardised by hand.
#         {{ assert X.shape[1] == 5 and np.allclose(X[:, -1], standardised) }}
#
# ## Three mistakes
#
# Before you run each cell, say what you expect it to show.
#
# ### Let the library choose the order
#
# What happens if we leave out `categories`?

# %%
# run id="alphabet" caption="Default rates of the simulated loans, by the codes that the encoder chose."
careless = OrdinalEncoder().fit(loans[["rating"]])
codes = careless.transform(loans[["rating"]])[:, 0]
rates = (loans.defaulted == "yes").groupby(codes).mean().to_numpy()
pd.DataFrame(
    {
        "Rating": careless.categories_[0],
        "Code": range(3),
        "Default rate, %": (100 * rates).round(1),
    }
)

# %% [markdown]
# There is no error and no warning. The codes follow the alphabet, so the default rate first rises and then falls. No straight line can follow that.
# {{ assert rates[0] < rates[1] > rates[2] }}
#
# ### Fit the encoder again on new rows
#
# The same teacher applies on two days, each time with one other person. She leaves her income blank. We fill the gap with that day's median.

# %%
monday = pd.DataFrame({"income": [np.nan, 12_000]})
tuesday = pd.DataFrame({"income": [np.nan, 60_000]})

for day in monday, tuesday:
    print(SimpleImputer(strategy="median").fit_transform(day)[0])

# %% [markdown]
# Each time she gets the income of the other applicant.
#
# !!! exercise short "Repair it"
#     Fill the gap so that the teacher gets the same income on both days. Treat `loans` as the training set. Store that income in `teacher_income`.
#
#     ??? solution
#         ```python run check="np.ravel(teacher_income)"
#         imputer = SimpleImputer(strategy="median").fit(loans[["income"]])
#         teacher_income = imputer.transform(monday)[0, 0]
#         ```
#
#         Fit once on the training set, and only transform the new rows. She gets {{ teacher_income:,.0f }} UAH on both days.
#         {{ assert teacher_income == imputer.transform(tuesday)[0, 0] == loans.income.median() }}
#
# ### Write the gaps as a number
#
# Suppose that the table comes from a system that writes `999999` for an unknown income.

# %%
# run id="coded" caption="The simulated incomes in UAH, with real gaps and with a code for them."
coded = loans.income.fillna(999_999)
both = pd.DataFrame({"With gaps": loans.income, "Gaps replaced": coded})
both.describe().loc[["count", "mean", "50%", "max"]].round(0)

# %% [markdown]
# `isna()` now finds nothing, so an imputer would do nothing. The mean is {{ coded.mean() / loans.income.mean():.0f }} times that of the known incomes. The median rises far less. The maximum shows the cause, so always look at the range first.
# {{ assert coded.notna().all()
#    and coded.mean() > 5 * loans.income.mean()
#    and 1 < coded.median() / loans.income.median() < 1.3 }}
#
# Go on to the [homework](homework.md) and the [quiz](quiz.md), or back to the [lecture](index.md).
# { .no-print }
