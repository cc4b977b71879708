"""The source of the core. The product never imports it: `scripts/build_core.py` compiles it.

A kernel allocates nothing, and takes sine, cosine, arctangent and remainder from `geometry.portable`.
"""
