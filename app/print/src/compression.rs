//! Compression of PDF streams.

/// Compresses a stream for `Filter::FlateDecode`.
pub fn compress_zlib(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 5)
}
