"""The matplotlib backend of a page: `plt.show()` puts the open figures into the page."""

from matplotlib.backends.backend_agg import FigureCanvasAgg

from lectorium.kernel.outputs import Outputs

FigureCanvas = FigureCanvasAgg


def show(*_: object, **__: object) -> None:
    if Outputs.current:
        Outputs.current.show_figures()
