site_name: From Prediction to Decision
site_description: How to judge a predictive model and act on it

theme:
  name: material
  features: [navigation.indexes, navigation.prune]

plugins:
  - search
  - lectorium:
      glossary: glossary.md
      languages: [uk, pl]
      numbering: topic
      public: [snippets]

markdown_extensions:
  - smarty

nav:
  - Home: index.md
  - "1. Tabular data":
      - 01-tabular-data/index.md
      - Practice: 01-tabular-data/practice.py
      - Homework: 01-tabular-data/homework.md
      - Quiz: 01-tabular-data/quiz.md
  - "2. Linear regression":
      - 02-linear-regression/index.md
      - Practice: 02-linear-regression/practice.py
      - Homework: 02-linear-regression/homework.md
      - Quiz: 02-linear-regression/quiz.md
  - "3. Regression metrics":
      - 03-regression-metrics/index.md
      - Practice: 03-regression-metrics/practice.ipynb
      - Homework: 03-regression-metrics/homework.md
      - Quiz: 03-regression-metrics/quiz.md
  - "4. Outliers and residuals":
      - 04-outliers/index.md
      - Practice: 04-outliers/practice.py
      - Homework: 04-outliers/homework.md
      - Quiz: 04-outliers/quiz.md
  - "5. Logistic regression":
      - 05-logistic-regression/index.md
      - Practice: 05-logistic-regression/practice.py
      - Homework: 05-logistic-regression/homework.md
      - Quiz: 05-logistic-regression/quiz.md
  - "6. Scores and ranking":
      - 06-scores-and-ranking/index.md
      - Practice: 06-scores-and-ranking/practice.py
      - Homework: 06-scores-and-ranking/homework.md
      - Quiz: 06-scores-and-ranking/quiz.md
  - "7. Thresholds and profit":
      - 07-thresholds-and-profit/index.md
      - Practice: 07-thresholds-and-profit/practice.py
      - Homework: 07-thresholds-and-profit/homework.md
      - Quiz: 07-thresholds-and-profit/quiz.md
  - "8. Overfitting":
      - 08-overfitting/index.md
      - Practice: 08-overfitting/practice.py
      - Homework: 08-overfitting/homework.md
      - Quiz: 08-overfitting/quiz.md
  - "9. Train, validation, test":
      - 09-train-validation-test/index.md
      - Practice: 09-train-validation-test/practice.py
      - Homework: 09-train-validation-test/homework.md
      - Quiz: 09-train-validation-test/quiz.md
  - "10. A lending decision":
      - 10-lending-decision/index.md
      - Practice: 10-lending-decision/practice.py
      - Homework: 10-lending-decision/homework.md
      - Quiz: 10-lending-decision/quiz.md
  - Project:
      - project/index.md
      - Rubric: project/rubric.md
      - Model report: project/report.md
  - Summary: summary.md
  - Glossary: glossary.md
  - For lecturers: lecturers.md
  - Manual:
      - manual/index.md
      - manual/writing.md
      - manual/teaching.md
      - manual/decks.md
      - manual/exams.md
      - manual/importing.md
      - manual/printing.md
      - manual/languages.md
      - manual/site.md
      - manual/reviewing.md
      - manual/guarantees.md
      - manual/speed.md
      - manual/architecture.md
