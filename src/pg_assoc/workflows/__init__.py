"""Each function's steps from baskets to its result, and what those steps share.

A workflow takes a `Source` of baskets and gives named columns. It knows no host: SQL, Python and
Spark all call it.
"""
