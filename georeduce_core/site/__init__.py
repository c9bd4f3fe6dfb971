"""Any borehole under any slab: one model for all sites, with networks that ship in the package."""
