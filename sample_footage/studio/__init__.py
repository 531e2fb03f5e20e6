"""The model shop and camera behind `render.py`. Nothing in the product imports it."""
