"""Every analysis of the paper, in the order of the report."""

from . import best_source, bias_layer, databases, forest_settings, groups, significance, tiers, which_features

MODULES = (tiers, databases, significance, forest_settings, groups, which_features, bias_layer, best_source)
RECIPES = [recipe for module in MODULES for recipe in module.RECIPES]
