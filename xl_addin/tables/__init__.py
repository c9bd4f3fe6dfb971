"""Tables as users save them: finding the header, units and numbers, and writing CSV."""
