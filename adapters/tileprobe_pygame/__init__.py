"""Lets tileprobe play a pygame game, which needs no edit. MIT licence."""
