"""The compiled network and decoder. `kernel.h` is the place to start reading."""
