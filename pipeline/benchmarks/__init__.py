"""Speed, footprint, load, and the other taggers that they are measured beside."""
