"""Self-contained HTML reports, and figures fit for a paper. matplotlib loads only when one is drawn."""

from .charts import interval_chart, null_histogram
from .document import Report, file_names
from .drawing import drawing, figure_bytes
from .heatmaps import heatmap

__all__ = ["Report", "drawing", "figure_bytes", "file_names", "heatmap", "interval_chart", "null_histogram"]
