from explorer.cart.engine.compiling import plain

plain.seconds_left = 0  # so that a test runs the same code whether or not Numba's cache is filled
