"""This package holds each function's steps from baskets to its result, and the shared steps.

A workflow takes a `Source` of baskets and returns named columns. It does not depend on its host,
so SQL, Python and Spark all call the same one.
"""
