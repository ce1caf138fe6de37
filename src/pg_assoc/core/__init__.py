"""This package holds the mining algorithms, which take arrays and return arrays.

It knows nothing of PostgreSQL, Arrow or Spark. Its main subpackages build on each other in this
order:

    runtime -> baskets -> itemsets -> rules -> apply          runtime -> cube

A module whose name starts with `_` is a kernel: typed Python that the build compiles, and that runs
without the GIL. A kernel sits beside the module that drives it. Its .pxd file declares what other
kernels may use. Arrays that come from Python are memoryviews, whose bounds the checked build
verifies. Scratch space is reached through pointers, which AddressSanitizer checks. A function that
returns a C int signals an exception by returning -1.
"""
