"""Checks of what `./dev package` has built. `./dev check packages` runs them."""
