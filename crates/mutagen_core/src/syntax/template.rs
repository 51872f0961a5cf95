//! Views: where the Ruby is in an ERB or a Jbuilder file. Tags are found as Erubi, which Rails uses, finds them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

static TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s-u)<%(={1,2}|-|#|%)?(.*?)[-=]?%>").expect("a valid pattern"));

/// Rails puts what a tag prints in parentheses, unless it ends like this.
static OPENS_BLOCK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)((\s|\))do|\{)(\s*\|[^|]*\|)?\s*\z").expect("a valid pattern"));

static ATTRIBUTE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)\s([a-z-]+)=(?:"[^"<]*"|'[^'<]*')"#).expect("a valid pattern"));

#[derive(Clone, Debug)]
pub struct Template {
    /// In source order. All of a Jbuilder file is one tag of code.
    tags: Vec<Tag>,
    pub has_markup: bool,
    /// The HTML attributes that hold a tag, by name and in source order.
    attributes: Vec<(String, Range<usize>)>,
}

#[derive(Clone, Debug)]
struct Tag {
    kind: TagKind,
    whole: Range<usize>,
    /// Without the spaces around it.
    code: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TagKind {
    Code,
    Comment,
    Output,
    /// It prints the value of a call whose block ends in a later tag.
    OutputOfBlock,
}

impl Template {
    pub fn is_at(path: &str) -> bool {
        path.ends_with(".erb") || path.ends_with(".jbuilder")
    }

    pub(super) fn of(path: &str, bytes: &[u8]) -> Option<Self> {
        if path.ends_with(".erb") {
            let tags: Vec<Tag> = TAG.captures_iter(bytes).filter_map(Tag::of).collect();
            return Some(Self { attributes: attributes_around(&tags, bytes), tags, has_markup: true });
        }
        let all = Tag { kind: TagKind::Code, whole: 0..bytes.len(), code: 0..bytes.len() };
        Self::is_at(path).then(|| Self { tags: vec![all], has_markup: false, attributes: Vec::new() })
    }

    /// Ruby of the same length, with each tag's code in its place. A stretch of markup becomes the statement `0`, so
    /// that a branch which only prints is not taken to be empty.
    pub(super) fn as_ruby(&self, bytes: Vec<u8>) -> Vec<u8> {
        if !self.has_markup {
            return bytes;
        }
        let mut ruby = vec![b' '; bytes.len()];
        let mut markup_from = 0;
        for tag in &self.tags {
            mark_markup(&mut ruby, &bytes, markup_from..tag.whole.start);
            markup_from = tag.whole.end;
            ruby[tag.whole.start] = b'\n';
            if tag.kind == TagKind::Comment {
                let line = bytes[tag.whole.start + 2..tag.code.end].split(|&byte| byte == b'\n').next().unwrap_or(&[]);
                ruby[tag.whole.start + 2..][..line.len()].copy_from_slice(line);
            } else {
                // `=begin` and a heredoc's terminator need the line breaks around them.
                let from = bytes[..tag.code.start].trim_ascii_end().len();
                let to = bytes.len() - bytes[tag.code.end..].trim_ascii_start().len();
                ruby[from..to].copy_from_slice(&bytes[from..to]);
                ruby[tag.whole.end - 2] = b';';
            }
            ruby[tag.whole.end - 1] = b'\n';
        }
        mark_markup(&mut ruby, &bytes, markup_from..bytes.len());
        ruby
    }

    pub fn is_in_one_tag(&self, range: &Range<usize>) -> bool {
        self.tag_at(range.start).is_some_and(|tag| range.end <= tag.code.end)
    }

    /// Whether an output tag prints the statement with this range.
    pub fn prints(&self, range: &Range<usize>) -> bool {
        self.tag_at(range.start).is_some_and(|tag| match tag.kind {
            TagKind::Output => *range == tag.code,
            TagKind::OutputOfBlock => range.start == tag.code.start && range.end > tag.whole.end,
            TagKind::Code | TagKind::Comment => false,
        })
    }

    /// Whether parentheses around this range would still match once Rails has made Ruby of the tags.
    pub fn can_enclose(&self, range: &Range<usize>) -> bool {
        let kind_at = |offset| self.tag_at(offset).map(|tag| tag.kind);
        self.is_in_one_tag(range)
            || matches!(kind_at(range.start), Some(TagKind::Code | TagKind::OutputOfBlock))
                && kind_at(range.end) == Some(TagKind::Code)
    }

    /// Where the code of the tag that holds this offset ends.
    pub fn end_of_tag(&self, offset: usize) -> Option<usize> {
        self.tag_at(offset).map(|tag| tag.code.end)
    }

    /// The name of the HTML attribute in whose value this offset lies.
    pub fn attribute_at(&self, offset: usize) -> Option<&str> {
        let (name, range) = self.attributes.get(self.attributes.partition_point(|(_, range)| range.end <= offset))?;
        range.contains(&offset).then_some(name)
    }

    fn tag_at(&self, offset: usize) -> Option<&Tag> {
        let tag = self.tags[..self.tags.partition_point(|tag| tag.code.start <= offset)].last()?;
        (offset <= tag.code.end && tag.kind != TagKind::Comment).then_some(tag)
    }
}

impl Tag {
    /// `None` for `<%%`, which is markup.
    fn of(found: regex::bytes::Captures) -> Option<Self> {
        let inside = found.get(2)?;
        let kind = match found.get(1).map(|sign| sign.as_bytes()) {
            Some(b"%") => return None,
            Some(b"#") => TagKind::Comment,
            Some([b'=', ..]) if OPENS_BLOCK.is_match(inside.as_bytes()) => TagKind::OutputOfBlock,
            Some([b'=', ..]) => TagKind::Output,
            _ => TagKind::Code,
        };
        let start = inside.end() - inside.as_bytes().trim_ascii_start().len();
        Some(Self { kind, whole: found.get(0)?.range(), code: start..start + inside.as_bytes().trim_ascii().len() })
    }
}

fn attributes_around(tags: &[Tag], bytes: &[u8]) -> Vec<(String, Range<usize>)> {
    let mut markup = bytes.to_vec();
    tags.iter().for_each(|tag| markup[tag.whole.clone()].fill(0));
    let with_tags = ATTRIBUTE.captures_iter(&markup).filter(|found| found[0].contains(&0));
    with_tags.filter_map(|found| Some((String::from_utf8_lossy(&found[1]).into(), found.get(0)?.range()))).collect()
}

/// Nothing can stand between `case` and `when`, where Erubi trims the spaces.
fn mark_markup(ruby: &mut [u8], bytes: &[u8], markup: Range<usize>) {
    if let Some(offset) = markup.into_iter().find(|&offset| !bytes[offset].is_ascii_whitespace()) {
        ruby[offset] = b'0';
    }
}
