"""The one network that every system is a configuration of."""
