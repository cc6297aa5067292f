"""Five ways to give a loan applicant a score."""

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier


# fmt: off
# --8<-- [start:five_scores]
def five_scores(
    train: pd.DataFrame, new: pd.DataFrame, seed: int
) -> pd.DataFrame:
    """Fit five models to `train`, and score the rows of `new` with each."""
    columns = ["debt", "income", "late", "age"]
    X, y, X_new = train[columns], train["defaulted"], new[columns]
    classifiers = {
        "Logistic": make_pipeline(StandardScaler(), LogisticRegression()),
        "Neighbours": make_pipeline(
            StandardScaler(), KNeighborsClassifier(n_neighbors=25)
        ),
        "Tree": DecisionTreeClassifier(
            max_depth=3, min_samples_leaf=10, random_state=seed
        ),
        "Forest": RandomForestClassifier(
            n_estimators=50, min_samples_leaf=10, random_state=seed
        ),
    }
    scores = {"Linear": LinearRegression().fit(X, y).predict(X_new)}
    for name, model in classifiers.items():
        scores[name] = model.fit(X, y).predict_proba(X_new)[:, 1]
    return pd.DataFrame(scores, index=new.index)
# --8<-- [end:five_scores]
# fmt: on
