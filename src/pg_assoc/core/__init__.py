"""Arrays in, arrays out. Knows nothing of PostgreSQL, Arrow or Spark.

    runtime -> baskets -> itemsets -> rules -> apply          runtime -> cube

A module whose name starts with `_` is a kernel: typed Python that the build compiles, and that runs
without the GIL. It sits beside the module that drives it. Arrays that come from Python are
memoryviews, which the checked build bounds-checks. Scratch space goes through pointers, which
AddressSanitizer checks. A .pxd file declares what other kernels use. A function that returns a C
int raises by returning -1.
"""
