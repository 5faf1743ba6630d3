//! A short, stable name for any bytes.

/// FNV-1a. Unlike the standard hasher it is the same in every release, so it can name files.
pub(crate) fn of(bytes: impl AsRef<[u8]>) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{:016x}", bytes.as_ref().iter().fold(0xcbf2_9ce4_8422_2325, step))
}
