"""The physics and the route search: kernels written in Python, which ship as one WebAssembly module."""
