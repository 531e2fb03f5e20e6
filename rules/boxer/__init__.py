"""Banners & Bullets: the Boxer Rebellion of 1900."""
