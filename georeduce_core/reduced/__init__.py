"""The reduced models: a slab on Winkler or Pasternak springs, and their best fit to given deflections."""
