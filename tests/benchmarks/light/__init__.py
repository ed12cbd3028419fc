"""Traces light through the base and the translucent cup, at the sizes of the OpenSCAD model."""
