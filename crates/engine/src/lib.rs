//! Finds, trusts, matches, runs and merges hooks. Knows nothing of OMP.
