"""The fault drill, which bin/drill runs. It breaks real processes from outside: the product has no hook for it."""
