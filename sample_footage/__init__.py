"""Rendered pictures and clips of a table, with their set-up files and true positions."""
