"""The parts of the demo store. Everything in it is made up."""
