"""Retreat from Moscow, 1812: a French column fights its way along one road."""
