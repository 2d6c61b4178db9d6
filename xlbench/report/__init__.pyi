from .charts import interval_chart as interval_chart
from .charts import null_histogram as null_histogram
from .document import Report as Report
from .document import file_names as file_names
from .figures import drawing as drawing
from .figures import figure_bytes as figure_bytes
from .figures import heatmap as heatmap
