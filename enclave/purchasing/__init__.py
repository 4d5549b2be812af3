"""The purchasing desk: the cart, the rules and the checkout gate."""
