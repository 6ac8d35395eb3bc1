"""Putting right what was keyed in about an application. The timeline keeps each old value."""
