"""Table geometry, shared by all rule sets.

Lengths are inches. The origin is the table's near left corner, and angles run clockwise from +y.
"""
