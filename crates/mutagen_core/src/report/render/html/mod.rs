//! One page that needs no network: fixed markup, style and script, and the report as JSON for the script to draw.

mod highlight;
mod page_data;

use super::escape;
use super::view::View;

const MARKUP: &str = include_str!("assets/page.html");
const STYLE: &str = concat!(
    include_str!("assets/page.css"),
    include_str!("assets/overview.css"),
    include_str!("assets/source.css"),
    include_str!("assets/detail.css"),
);
const SCRIPT: &str = concat!(
    include_str!("assets/dom.js"),
    include_str!("assets/data.js"),
    include_str!("assets/state.js"),
    include_str!("assets/overview.js"),
    include_str!("assets/table.js"),
    include_str!("assets/source.js"),
    include_str!("assets/detail.js"),
    include_str!("assets/controls.js"),
    include_str!("assets/main.js"),
);

pub fn render(view: &View) -> String {
    let json = serde_json::to_string(&page_data::Page::of(view)).expect("the page's data has only string keys");
    // Without a `<`, no source can close the script element or open a comment in it.
    let json = escape::commands_in_json(json.replace('<', "\\u003c"));
    MARKUP.replace("/*style*/", STYLE).replace("/*script*/", SCRIPT).replace("/*data*/", &json)
}
