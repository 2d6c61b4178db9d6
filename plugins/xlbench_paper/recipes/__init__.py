"""Every analysis of the paper, in the order of the report."""

from . import best_source, bias, features, groups, significance, sources, tiers, tuning

MODULES = (tiers, sources, significance, tuning, groups, features, bias, best_source)
RECIPES = [recipe for module in MODULES for recipe in module.RECIPES]
