//! Sizes up hash literals before parsing, since the parser compares each key of one with every other.

/// What stands directly inside one pair of brackets. Strings and comments count too, so the smaller count is taken.
#[derive(Default)]
struct Contents {
    in_braces: bool,
    commas: usize,
    colons_and_arrows: usize,
}

/// The offset at which one pair of braces comes to hold more keys than this.
pub fn overflow(bytes: &[u8], most_keys: usize) -> Option<usize> {
    let (mut inner, mut outer) = (Contents::default(), Vec::new());
    bytes.iter().position(|&byte| {
        match byte {
            b'[' | b'(' | b'{' => {
                outer.push(std::mem::replace(&mut inner, Contents { in_braces: byte == b'{', ..Contents::default() }));
            }
            b']' | b')' | b'}' => inner = outer.pop().unwrap_or_default(),
            b',' => inner.commas += 1,
            b':' | b'>' => inner.colons_and_arrows += 1,
            _ => {}
        }
        inner.in_braces && inner.commas.min(inner.colons_and_arrows) > most_keys
    })
}
