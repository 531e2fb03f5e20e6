"""Measuring disputes: hearing them, the verdict, and its card."""
