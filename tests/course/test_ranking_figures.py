import matplotlib.pyplot as plt
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from snippets.ranking_figures import draw_tree


def test_a_drawn_tree_leads_each_answer_to_its_own_leaf():
    debt = pd.DataFrame({"debt": [10, 20, 30, 40, 60, 70]})
    model = DecisionTreeClassifier(max_depth=1).fit(debt, [0, 1, 0, 0, 1, 1])
    fig = draw_tree(model, {"debt": "Debt above {:.0f}?"})
    across = {text.get_text(): text.get_position()[0] for text in fig.axes[0].texts}
    plt.close(fig)
    root = across["Debt above 50?"]
    assert max(across["No"], across["Loans: 4\nScore: 0.25"]) < root
    assert min(across["Yes"], across["Loans: 2\nScore: 1.00"]) > root
