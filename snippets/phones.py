"""Listings of used phones, with prices in UAH. All of them are invented or simulated."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

CONDITIONS = ["fair", "good", "excellent"]  # graded 0, 1 and 2
VARIABLES = ["years_newer", "memory", "grade"]


def six_listings() -> pd.DataFrame:
    """Six invented listings, each with its price and three models' predictions of it."""
    return pd.DataFrame(
        [
            ("Redmi Note 10", 2021, "good", 128, 5200, 5600, 4550, 5000),
            ("Samsung A52", 2021, "good", 128, 7300, 6700, 7950, 7500),
            ("Poco X3", 2020, "fair", 64, 3900, 4800, 3250, 3700),
            ("iPhone SE 2020", 2020, "good", 128, 8100, 8500, 8750, 8300),
            ("Realme 8", 2021, "excellent", 128, 6100, 6200, 5450, 5900),
            ("iPhone 11", 2019, "excellent", 64, 12000, 10800, 12650, 14000),
        ],
        columns=["phone", "year", "condition", "memory", "price", "predicted", "cautious", "risky"],
    )


def simulated_listings(n: int = 300, seed: int = 42) -> pd.DataFrame:
    """Listings whose price is linear in year, memory and condition, plus normal noise."""
    rng = np.random.default_rng(seed)
    phone = rng.choice(six_listings()["phone"].to_list(), n)
    year = rng.integers(2016, 2024, n)
    grade = rng.choice([0, 1, 2], n, p=[0.25, 0.5, 0.25])
    memory = rng.choice([64, 128, 256], n)
    noise = rng.normal(0, 900, n)
    years_newer = year - 2016
    price = 900 + 1400 * years_newer + 11 * memory + 700 * grade + noise
    return pd.DataFrame(
        {
            "phone": phone,
            "year": year,
            "condition": np.array(CONDITIONS)[grade],
            "memory": memory,
            "years_newer": years_newer,
            "grade": grade,
            "price": np.maximum(price, 500).round(-2),
        }
    )


def split_listings() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The simulated listings as a training set and a test set."""
    train, test = train_test_split(simulated_listings(), test_size=0.3, random_state=42)
    return train.reset_index(drop=True), test.reset_index(drop=True)


def price_model(train: pd.DataFrame) -> LinearRegression:
    """Least squares of the price on year, memory and condition."""
    return LinearRegression().fit(train[VARIABLES], train["price"])


def predicted_listings() -> pd.DataFrame:
    """The test set, with the predictions of the model fitted on the training set."""
    train, test = split_listings()
    return test.assign(predicted=price_model(train).predict(test[VARIABLES]))
