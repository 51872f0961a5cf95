//! Keeps the user's text from acting as anything but text. Markdown, HTML and annotations add their own rules.

/// Spells out what would move the cursor, start a new line, reorder the text or hide in it.
pub fn controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let invisible =
            matches!(character, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        if invisible || (character.is_control() && character != '\t') {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// The GitHub Actions runner obeys `::` after a line's indentation, and `##[` anywhere.
pub fn commands(output: &str) -> String {
    let mut escaped = String::with_capacity(output.len());
    for line in output.split_inclusive('\n') {
        let (indentation, rest) = line.split_at(line.len() - line.trim_start().len());
        escaped.extend([indentation, if rest.starts_with("::") { "\\" } else { "" }, &rest.replace("##[", "##\\[")]);
    }
    escaped
}

/// No line of JSON starts with `::`, and `##[` can only be inside a string, where it has another spelling.
pub fn commands_in_json(json: String) -> String {
    if json.contains("##[") { json.replace("##[", "#\\u0023[") } else { json }
}

/// Both can only be in text, where XML has other spellings.
pub fn commands_in_xml(xml: &str) -> String {
    let line =
        |line: &str| if line.trim_start().starts_with("::") { line.replacen(':', "&#58;", 1) } else { line.into() };
    xml.split_inclusive('\n').map(line).collect::<String>().replace("##[", "#&#35;[")
}
