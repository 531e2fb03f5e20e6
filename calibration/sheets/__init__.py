"""Printed sheets at true size: anchor cards, stand tags and the lens board."""
