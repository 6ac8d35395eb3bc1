"""Runoff by the NRCS method (195-11A), in feet, inches, acres and hours.

`hydrographs`, `ponds` and `network` need NumPy, so import them only inside the function that uses them.
"""
