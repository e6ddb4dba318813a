"""Drawings and descriptions of one step of each method. `Traits.geometry` names a method's own."""
