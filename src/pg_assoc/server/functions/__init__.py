"""A module for each SQL function, whose `run(call, options)` yields its chunks."""
