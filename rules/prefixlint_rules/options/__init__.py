"""Rules on cache parameters and the models that take them."""
