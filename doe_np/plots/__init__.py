"""Pictures of a model. Each `draw_` function draws on the Axes given, and returns a caption."""

from doe_np.plots.charts import draw_depths, draw_losses, draw_matrix
from doe_np.plots.ellipses import draw_ellipses
from doe_np.plots.graph import draw_graph
from doe_np.plots.pages import check_picture_path, figure4, save_figure
from doe_np.plots.phrases import draw_phrases
from doe_np.plots.volumes import draw_volumes

__all__ = [
    "check_picture_path",
    "draw_depths",
    "draw_ellipses",
    "draw_graph",
    "draw_losses",
    "draw_matrix",
    "draw_phrases",
    "draw_volumes",
    "figure4",
    "save_figure",
]
