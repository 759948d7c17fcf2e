"""Live NumPy demos: knobs in, frames out."""
