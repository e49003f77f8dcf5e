"""Small inputs that reach each node's real work. Each file here may have a table, WORKOUTS.
A node that none of them lists gets one run with its defaults."""

import importlib
import pkgutil

WORKOUTS = {}
for module in pkgutil.iter_modules(__path__):
    if module.name != "__main__":
        WORKOUTS |= getattr(importlib.import_module(f"workouts.{module.name}"), "WORKOUTS", {})
