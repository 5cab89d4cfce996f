"""The pass over a whole text: names agree, and short forms get their full names."""
