//! The encoding that a file declares, and a copy of it that a UTF-8 parser can read.

use std::sync::LazyLock;

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use regex::bytes::Regex;

const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Ruby reads it from a comment on the first line, or on the second after a shebang.
static MAGIC_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\A(?:#![^\n]*\n)?[ \t]*#[^\n]*?coding[ \t]*[:=][ \t]*([\w.-]+)").expect("a valid pattern")
});

/// Files in an encoding without a character set, such as binary, are shown as UTF-8.
pub fn declared(bytes: &[u8]) -> &'static Encoding {
    let Some(comment) = MAGIC_COMMENT.captures(bytes) else { return UTF_8 };
    let name = String::from_utf8_lossy(&comment[1]).to_ascii_lowercase();
    let name = ["-unix", "-dos", "-mac"].iter().find_map(|line_end| name.strip_suffix(line_end)).unwrap_or(&name);
    let label = match name {
        "cp932" | "cswindows31j" | "pck" | "macjapanese" | "macjapan" => "shift_jis",
        "eucjp" | "eucjp-ms" | "euc-jp-ms" | "cp51932" => "euc-jp",
        "cp936" | "euc-cn" | "euccn" => "gbk",
        "cp949" | "euckr" => "euc-kr",
        "cp950" | "cp951" | "big5-uao" => "big5",
        "macroman" => "macintosh",
        "ascii" | "us-ascii" => "utf-8",
        other => other,
    };
    Encoding::for_label(label.as_bytes()).filter(|encoding| encoding.is_ascii_compatible()).unwrap_or(UTF_8)
}

/// Valid UTF-8 of the same length, with a letter in place of each character that is not. In Shift_JIS and its kin
/// the second byte of a character can be a backslash or a bracket, so characters are replaced whole.
pub fn as_utf8_of_same_length(bytes: &[u8], encoding: &'static Encoding) -> Vec<u8> {
    let mut copy = Vec::with_capacity(bytes.len());
    if encoding == UTF_8 {
        for chunk in bytes.utf8_chunks() {
            copy.extend(chunk.valid().as_bytes());
            copy.extend(chunk.invalid().iter().map(|_| b'z'));
        }
    } else {
        while let Some(&byte) = bytes.get(copy.len()) {
            if byte.is_ascii() {
                copy.push(byte);
            } else {
                let rest = &bytes[copy.len()..];
                copy.extend(stand_in(&rest[..first_character_length(rest, encoding)]).to_string().as_bytes());
            }
        }
    }
    if copy.starts_with(BOM) {
        copy[..BOM.len()].copy_from_slice(b"  \n");
    }
    copy
}

fn first_character_length(bytes: &[u8], encoding: &'static Encoding) -> usize {
    let is_whole = |length: &usize| {
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (result, ..) = decoder.decode_to_utf8_without_replacement(&bytes[..*length], &mut [0; 16], true);
        result == DecoderResult::InputEmpty
    };
    (1..=bytes.len().min(4)).find(is_whole).unwrap_or(1)
}

/// A caseless letter of as many bytes. It varies with the character, so that names stay apart.
fn stand_in(character: &[u8]) -> char {
    let number = character.iter().fold(0u32, |number, &byte| number.wrapping_mul(191) + u32::from(byte));
    let (first, count) = match character.len() {
        // No keyword or escape with arguments has a "z".
        1 => return 'z',
        2 => (0x0620, 0x1E0),
        3 => (0x4E00, 0x5000),
        _ => (0x2_0000, 0xA000),
    };
    char::from_u32(first + number % count).expect("the ranges hold no surrogates")
}
