"""The reference model on Mohr–Coulomb ground."""
