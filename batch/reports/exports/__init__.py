"""Events as other programs read them."""
