"""Tables, figures, reports and web pages."""

from ..display.figures import drawing, figure_bytes
from ..display.heatmaps import heatmap
from .charts import interval_chart, null_histogram
from .document import Report, file_names

__all__ = ["Report", "drawing", "figure_bytes", "file_names", "heatmap", "interval_chart", "null_histogram"]
