use pulldown_cmark::{Event, Options, Parser, Tag};
use quick_xml::events::Event as XmlEvent;
use serde_json::json;

use super::*;
use crate::mutate::catalog::UnparsedFile;

/// Text that means something to a terminal, to GitHub Actions, to Markdown or to a browser.
const LOADED: &str = "::error::a\n  ::stop-commands::b\r::c ##[error]d \x1b[2J\u{9b}\u{202e} 100%0A \
                      </script><!-- <img src=x> [link](x) ![i](x) ``` | *e* `\n# f";

/// With that text everywhere that the user's can go.
fn loaded() -> Report {
    let mut project = Project::default();
    project.file(LOADED, &format!("{LOADED}\nX Y Z"));
    let test = project.test(LOADED, 1);
    for (id, status) in [("X", Status::Survived), ("Y", Status::RuntimeError), ("Z", Status::NoCoverage)] {
        let judgement = project.edit(id, LOADED, id, LOADED, status);
        (judgement.covered_by, judgement.reason) = (vec![test], Some(LOADED.into()));
    }
    project.catalog.unparsed.push(UnparsedFile { path: LOADED.into(), reason: LOADED.into() });
    project.findings.set_aside = vec![(test, LOADED.into())];
    project.run(RunInfo { matrix: true, narrowed: vec![LOADED.into()], ..RunInfo::default() }, |_| true)
}

fn terminal_outputs(report: &Report, options: &RenderOptions) -> Vec<String> {
    let rendered = [Format::Text, Format::Markdown, Format::Short].map(|format| report.render(format, options));
    [rendered.to_vec(), vec![report.listing(true, options), report.show("X", options).unwrap()]].concat()
}

#[test]
fn no_control_character_of_the_users_reaches_the_terminal() {
    let report = loaded();
    for output in terminal_outputs(&report, &PLAIN).into_iter().chain([report.annotations()]) {
        assert!(!output.contains(|it: char| it != '\n' && (it.is_control() || it == '\u{202e}')), "{output:?}");
        assert_has(&output, "\\u{1b}[2J");
    }
}

#[test]
fn under_actions_the_only_workflow_commands_are_ours() {
    let (report, actions) = (loaded(), RenderOptions { actions: true, ..PLAIN });
    let commands = |output: &str| output.lines().filter(|it| it.trim().starts_with("::") || it.contains("##[")).count();
    let data = [Format::Json, Format::Sarif, Format::Html, Format::Gitlab, Format::Junit]
        .map(|format| report.render(format, &actions));
    for output in terminal_outputs(&report, &actions).iter().chain(&data) {
        assert_eq!(commands(output), 0, "{output}");
    }
    assert_eq!(commands(&report.render(Format::Github, &PLAIN)), 2);
    assert_eq!(saved_and_loaded(&report), report);
}

#[test]
fn the_users_text_is_never_markdown() {
    let markdown = loaded().render(Format::Markdown, &PLAIN);
    let events: Vec<_> = Parser::new_ext(&markdown, Options::ENABLE_TABLES).collect();
    let count = |matches: fn(&Event) -> bool| events.iter().filter(|event| matches(event)).count();
    assert_eq!(count(|it| matches!(it, Event::Html(_) | Event::InlineHtml(_))), 0, "{markdown}");
    assert_eq!(count(|it| matches!(it, Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis))), 0);
    assert_eq!(count(|it| matches!(it, Event::Start(Tag::CodeBlock(_)))), 1);
    assert_eq!(count(|it| matches!(it, Event::Start(Tag::Heading { .. }))), 7, "{markdown}");
    let mut row = events.iter().skip_while(|event| **event != Event::Start(Tag::TableRow));
    let first_figure = row.find(|event| matches!(event, Event::Text(_)));
    assert_eq!(first_figure, Some(&Event::Text("0.0%".into())), "a pipe in the path must not end its cell");
}

#[test]
fn an_address_in_the_users_text_is_no_link() {
    let mut project = Project::with(&[Status::Killed]);
    project.findings.notices = vec!["odd ` https://a.example".into(), "see https://b.example, www.c.example".into()];
    let markdown = project.report().render(Format::Markdown, &PLAIN);
    assert_has(&markdown, "- `` odd ` https://a.example ``\n- see https\\://b.example, www\\.c.example\n");
}

#[test]
fn gitlab_has_an_issue_for_each_finding() {
    let project = Project::with(&[Status::Killed, Status::Survived, Status::NoCoverage]);
    let issues =
        parsed(&project.run(RunInfo { prefix: "shop".into(), ..RunInfo::default() }, |_| true), Format::Gitlab);
    let fields = |issue: &serde_json::Value| json!([issue["fingerprint"], issue["severity"], issue["location"]]);
    let place = |line| json!({ "path": "shop/lib/a.rb", "lines": { "begin": line } });
    let expected = [json!(["m1", "major", place(2)]), json!(["m2", "minor", place(3)])];
    assert_eq!(issues.as_array().unwrap().iter().map(fields).collect::<Vec<_>>(), expected);
    assert_has(issues[0]["description"].as_str().unwrap(), "Survived: replaced `f(1)` with `nil` [m1].");
}

#[test]
fn junit_has_a_case_for_each_mutant_and_keeps_the_users_text_as_text() {
    let elements = |xml: &str| {
        let (mut reader, mut names) = (quick_xml::Reader::from_str(xml), Vec::new());
        loop {
            match reader.read_event().unwrap() {
                XmlEvent::Start(it) | XmlEvent::Empty(it) => names.push(it.name().as_ref().to_owned()),
                XmlEvent::Eof => return names.join(" "),
                _ => {}
            }
        }
    };
    let xml = loaded().render(Format::Junit, &PLAIN);
    assert_eq!(elements(&xml), "testsuites testsuite testcase failure testcase error testcase failure");
    assert!(!xml.contains(|it: char| it.is_control() && it != '\n'));

    let xml =
        Project::with(&[Status::Killed, Status::Pending, Status::Survived]).report().render(Format::Junit, &PLAIN);
    assert_eq!(elements(&xml), "testsuites testsuite testcase testcase skipped testcase failure");
    assert_has(&xml, r#"<testsuite name="lib/a.rb" tests="3" failures="1" errors="0" skipped="1">"#);
    assert_has(&xml, r#"classname="A#f" name="replaced `f(0)` with `nil` [m0]" file="lib/a.rb" time="0.000"/>"#);
}

#[test]
fn the_users_text_cannot_close_the_pages_script() {
    let page = loaded().render(Format::Html, &PLAIN);
    assert_eq!((page.matches("</script>").count(), page.matches("<!--").count()), (2, 0));
}

#[test]
fn an_annotation_is_encoded_and_has_a_path_from_the_repositorys_root() {
    let mut project = Project::default();
    project.file("lib/a,b.rb", "x % 2\nf(\n)\n");
    project.edit("one", "A::B#c", "%", "*", Status::Survived);
    project.edit("two", "A::B#c", "f(\n)", "nil", Status::NoCoverage);
    let annotations =
        project.run(RunInfo { prefix: "apps/shop/".into(), ..RunInfo::default() }, |_| true).annotations();
    let lines: Vec<_> = annotations.lines().collect();
    let file = "::warning file=apps/shop/lib/a%2Cb.rb";
    assert_has(lines[0], &format!("{file},line=1,endLine=1,col=3,endColumn=4,title=Survived%3A A%3A%3AB#c::In A::B#c"));
    assert!(lines[0].ends_with("%0A- x %25 2%0A+ x * 2"), "{annotations}");
    assert_has(lines[1], &format!("{file},line=2,endLine=3,title=Not covered"));
    assert_eq!(lines[2], "::error title=Mutagen::Failed: the score, 0.0%25, is below the minimum of 80%25.");
}

#[test]
fn ten_annotations_are_shared_among_methods_and_the_rest_are_counted() {
    let mut project = Project::with(&[Status::Survived; 30]);
    project.file("lib/z.rb", "f(29)");
    project.edit("last", "Z#z", "f(29)", &"😀".repeat(5_000), Status::Survived);
    let annotations = project.report().annotations();
    let warnings: Vec<_> = annotations.lines().filter(|line| line.starts_with("::warning")).collect();
    assert_eq!(warnings.len(), 10);
    assert_has(warnings[1], "Z#z");
    assert!(warnings[1].rsplit("::").next().unwrap().encode_utf16().count() <= 4_096);
    assert_has(&annotations, "::notice title=Mutagen::The tests miss edits in 21 more places");
}

#[test]
fn a_step_summary_stays_within_a_mebibyte_and_keeps_its_table() {
    let mut project = Project::default();
    project.file("lib/a.rb", "x");
    for index in 0..1_200 {
        project.edit(&format!("m{index}"), &format!("A#f{index}"), "x", &"y".repeat(500), Status::Survived);
    }
    let report = project.report();
    let summary = report.step_summary();
    assert!(summary.len() < 1 << 20 && report.render(Format::Markdown, &PLAIN).len() > 1 << 20);
    assert_has(&summary, "more, in the HTML and JSON reports.");
    assert_has(&summary, "| `lib/a.rb` | 0.0% | 0.0% | 0 | 0 | 1200 | 0 | 0 |");
}

#[test]
fn sarif_has_a_result_for_each_unnoticed_mutant() {
    let mut project = Project::with(&[Status::Killed]);
    project.file("lib/café #1.rb", "1 + 2\n");
    project.edit("plus", "main", "+", "-", Status::Survived);
    let sarif = parsed(&project.run(RunInfo { prefix: "shop".into(), ..RunInfo::default() }, |_| true), Format::Sarif);
    let run = &sarif["runs"][0];
    let [result] = &run["results"].as_array().unwrap()[..] else { panic!("expected one result in {sarif}") };
    assert_eq!(result["ruleId"], run["tool"]["driver"]["rules"][0]["id"]);
    assert_eq!(result["partialFingerprints"], json!({ "mutantId/v1": "plus" }));
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "shop/lib/caf%C3%A9%20%231.rb" },
            "region": { "startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 4 },
        })
    );
}

#[test]
fn an_unknown_format_lists_the_known_ones() {
    assert_eq!("HTML".parse(), Ok(Format::Html));
    assert_has(&"xml".parse::<Format>().unwrap_err().to_string(), "text, json, markdown, github, sarif, html");
}
