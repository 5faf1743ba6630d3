//! What a shell command line runs, or that this cannot be known.
