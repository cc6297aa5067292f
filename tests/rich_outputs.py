"""Pages that show what notebooks show, for the tests of the builder and of the browser."""

from tests.courses import cell

FRAME = 'import pandas as pd\ndata = pd.DataFrame({"x": [1.0, 2, 3, 4], "y": [2.0, 1, 5, 4]})\n'
PAGES = {
    "index": cell(FRAME + "[1, 'a']") + cell("import sys\n'IPython' in sys.modules"),
    "ipython": cell(
        """
        _ = Out = "mine"
        class Card:
            def _repr_mimebundle_(self, include=None, exclude=None):
                return {"text/html": "<b>bundled</b>", "text/plain": "a card"}
        Card()
        """
    )
    + cell("display({'text/markdown': '*raw*'}, raw=True)\nprint(Out)")
    + cell(
        r"""
        from IPython.display import JSON, Image, Latex, Markdown, Math, clear_output, display
        display(Latex(r"The mean is wide: $\bar x_1$, 5\% of *all*"), Math(r"\sqrt{2}"))
        display(Markdown("word " * 60), JSON({"key": [1]}), pd.DataFrame({"n": [1200]}))
        """.replace("from IPython", "import pandas as pd\n        from IPython"),
        'code="hide"',
    )
    + cell(
        """
        for step in range(3):
            clear_output(wait=True)
            print("step", step)
        handle = display("waiting", display_id=True)
        print("between")
        handle.update("finished")
        """,
        'code="hide"',
    )
    + cell(
        """
        import io, PIL.Image
        frames, gif = [PIL.Image.new("RGB", (9, 9), name) for name in ("red", "blue")], io.BytesIO()
        frames[0].save(gif, "gif", save_all=True, append_images=frames[1:])
        Image(gif.getvalue(), width=40)
        """,
        'code="hide" alt="Red, then blue"',
    )
    + cell(
        """
        import warnings
        warnings.simplefilter("ignore")
        display({"application/vnd.jupyter.widget-view+json": {}, "text/plain": "Dial()"}, raw=True)
        """,
        'code="hide"',
    ),
    "plotly": cell(
        FRAME + "import plotly.express as px, plotly.io\n"
        "plotly.io.renderers.default = 'notebook_connected'\n"
        "px.scatter(data, x='x', y='y', title='</script>Shown').show()",
        'code="hide" caption="Four points."',
    )
    + cell(
        "def line(slope):\n    return px.line(x=[0, 1], y=[0, slope], title=f'Slope {slope}')\n"
        "line(slope=1)",
        'code="hide" alt="A line" explore="slope=[1, 2]"',
    ),
    "altair": cell(
        FRAME + "import altair as alt\n"
        "alt.Chart(data, title='Vega points').mark_point().encode(x='x', y='y', tooltip='y')",
        'code="hide" alt="Four points"',
    ),
    "animation": cell(
        """
        import matplotlib.pyplot as plt
        from matplotlib.animation import FuncAnimation
        figure, axes = plt.subplots(figsize=(3, 2))
        FuncAnimation(figure, lambda n: axes.plot([0, n]), frames=3)
        """,
        'code="hide" alt="Lines appear"',
    ),
    "models": cell(
        FRAME + "from sklearn.linear_model import Ridge\n"
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.preprocessing import StandardScaler\n"
        "make_pipeline(StandardScaler(), Ridge())",
        'code="hide"',
    )
    + cell(
        "import numpy as np, statsmodels.api as sm\nx = np.arange(30.0)\n"
        "fit = sm.OLS(np.sin(x) + x, sm.add_constant(x)).fit()\n"
        "print(fit.summary())\ndisplay(fit.summary2())\nfit.summary()",
        'code="hide"',
    )
    + cell(
        "import seaborn as sns\nsns.lmplot(data, x='x', y='y', height=2)", 'code="hide" alt="Fit"'
    ),
    "written": cell(
        "import IPython, sympy\nsympy.init_printing(use_latex='mathjax')\n"
        "x = sympy.Symbol('x')\ne = sympy.diff(sympy.sqrt(x), x)\n[e]",
        'code="hide"',
    )
    + "So $f' = {{ sympy.latex(e):latex }} + {{ '_' }}$, or {{ x**2:latex }}.\n\n"
    + "```mermaid\nflowchart LR\n  A[Raw data] --> B{Clean?}\n```\n\n"
    + cell(
        "display({'text/vnd.mermaid': 'flowchart LR; Fit --> Test'}, raw=True)",
        'code="hide" alt="Fit, then test"',
    ),
    "frames": cell(
        FRAME + "data.style.highlight_min().map(lambda v: 'color: navy' if v == 4 else '')",
        'code="hide"',
    )
    + cell("data.style.background_gradient(subset='x').bar(subset='y')", 'code="hide"')
    + cell("data.style.format('<a href=\"../\">{}</a>')", 'code="hide"')
    + cell(
        "import polars as pl\npl.DataFrame({'n': range(1000, 1100), 'p': [0.0004, None] * 50})",
        'code="hide"',
    ),
}
