//! Hosts the hook engine inside OMP.
