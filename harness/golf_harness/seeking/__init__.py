"""Inputs that nobody wrote: their shape, changes to them, what programs make of them, and growth."""
