"""One file for each function: its declaration, FUNCTION, and its workflow, `run`.

A workflow takes a `Source` of baskets and gives named columns. It knows no host: SQL, Python and
Spark all call it.
"""
