use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Piece, Site};

pub const OPERATOR: Operator = Operator {
    name: "time",
    summary: "`ago` ↔ `from_now`, `before?` ↔ `after?`, `past?` ↔ `future?`, `beginning_of_*` ↔ `end_of_*`",
    availability: Availability::DefaultInRails,
    examples: &[("2.days.ago", "2.days.from_now"), ("date.end_of_month", "date.beginning_of_month")],
    changes,
};

const PERIODS: &[&str] = &["minute", "hour", "day", "week", "month", "quarter", "year"];

fn changes(site: Site) -> Vec<Change> {
    swap(site).into_iter().collect()
}

fn swap(site: Site) -> Option<Change> {
    let call = site.call().filter(|call| call.dot.is_some())?;
    let opposite = match (call.name, call.arguments.len()) {
        ("ago", 0) => "from_now".into(),
        ("from_now", 0) => "ago".into(),
        ("before?", 1) => "after?".into(),
        ("after?", 1) => "before?".into(),
        ("past?", 0) => "future?".into(),
        ("future?", 0) => "past?".into(),
        (name, _) => match name.trim_start_matches("at_").split_once("_of_").filter(|it| PERIODS.contains(&it.1))? {
            ("beginning", period) => format!("end_of_{period}"),
            ("end", period) => format!("beginning_of_{period}"),
            _ => return None,
        },
    };
    let description = format!("replaced `{}` with `{opposite}`", call.name);
    Some(Change::new(call.selector?.to_range(), vec![Piece::Made(opposite)], description))
}
