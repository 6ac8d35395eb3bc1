"""Each subject's share of the standing.

A part has `add(facts, standing)`, which only reads the database. It runs in every save, so it asks as little as will
do. It may also have `loose_tasks(now)`, for what belongs to no case.
"""
