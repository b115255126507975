"""Pictures of a model. Each `draw_` function draws on the Axes that it is given."""

from doe_np.plots.ellipses import draw_ellipses
from doe_np.plots.graph import draw_graph
from doe_np.plots.pages import figure4, save_figure
from doe_np.plots.volumes import draw_volumes

__all__ = ["draw_ellipses", "draw_graph", "draw_volumes", "figure4", "save_figure"]
