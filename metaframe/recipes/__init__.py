"""Recipes: reading them strictly, changing values in them, and writing them out."""

from metaframe.recipes.loading import DEFAULT_RECIPE, RecipeSource, load_recipe
from metaframe.recipes.recipe import Recipe
from metaframe.recipes.writing import as_table, as_toml

__all__ = ["DEFAULT_RECIPE", "Recipe", "RecipeSource", "as_table", "as_toml", "load_recipe"]
