"""Simulations of how often the page's conclusions are right on untidy tables whose truth is known.

Each topic's module has a list, `TRIALS`. A trial's function makes one random table and judges what the page
would say of it.
"""
