"""The public part of `display`. The lazy loader finds names only inside its own package."""

from ..display.figures import drawing as drawing
from ..display.figures import figure_bytes as figure_bytes
from ..display.heatmaps import heatmap as heatmap
