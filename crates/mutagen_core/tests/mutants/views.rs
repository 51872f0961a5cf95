//! Templates, rendered by Action View: a switched or spliced mutant prints exactly what its edit does.

use mutagen_core::instrument::Layout;
use mutagen_core::mutate::catalog::{Catalog, MutationSettings};
use mutagen_core::mutate::mutant::Mutant;
use mutagen_core::syntax::Source;

use crate::ruby::Ruby;
use crate::{applied, mutants_at, with_operators};

const PATH: &str = "app/views/notes/show.html.erb";

/// The first line has a probe and its branch. The answer tells whether probe 0 was hit, then gives each output.
const RENDER: &str = r#"
  require "rubygems"
  require "action_view"
  head, template = program.split("\n", 2)
  $probe, $branch = head.split.map(&:to_i)
  eval "module ::MutagenWorker; ARMED ||= Hash.new(true); def self.method_missing(*) = nil; end"
  MutagenWorker.define_singleton_method(:hit) { |probe| $entered ||= probe == 0; $branch if probe == $probe }
  view = ($view ||= ActionView::Base.with_empty_template_cache).empty
  view.instance_eval "def page(a, list) #{ActionView::Template::Handlers::ERB::Erubi.new(template, trim: true).src}\nend"
  $entered = false
  pages = [[nil, []], [1, [1, 2]], [2, [3]]].map do |inputs|
    view.instance_variable_set(:@output_buffer, ActionView::OutputBuffer.new)
    begin; view.page(*inputs) { "inner" }.to_s.to_str; rescue => error; error.class; end
  end
  [$entered, pages].inspect
"#;

const TEMPLATES: &[&str] = &[
    "<p>é <%= a %></p>\n  <%== list.first -%>\n<%=-list.size%><%% a + 1 %><%= yield %>",
    "  <% if a && a > 1 %>\n  big\n  <% elsif a %>\n  <%= a + 1 %>\n  <%- else -%>\n  none\n  <% end %>\nend",
    "<%= content_tag :ul, id: \"a\" do %>\n  <% list.sort.each do |n| %>\n    <%= tag.li(n * 2) { %>x<% } %>\n  <% end %>\n<% end %>\n",
    "<%# locals: (a: 1) %>\n<% case a %>\n<% when 1 %>\n  one\n<% when 2 %><%= a %><% else %>other<% end %>",
    "<%\n  total = list.sum\n  total += 1 # more\n%>\n<% # so far %>\n<%= total %><%concat(\"b\")%>",
    "<% unless list.empty? %><ul><% list.each { |n| %><%= n if n.odd? %><% } %></ul><% end %>",
    "<%= capture do %><%= a ? \"yes\" : \"no\" %><% end if list.any? %><%= safe_join([a,\n list.min]) %>",
    "<% for n in list %><% next if n == 1 %><%= <<~A\n  #{n - 1}\nA\n%><% end %><% begin %><%= a.abs %><% rescue %>?<% end %>",
];

fn kept(code: &str, operators: &str) -> Vec<String> {
    let mutants = mutants_at(PATH, code, &with_operators(operators));
    mutants.iter().filter(|mutant| mutant.ignored.is_none()).map(|mutant| applied(&mutant.edit, code)).collect()
}

#[test]
fn a_switched_or_spliced_mutant_prints_what_its_edit_does() {
    let mut ruby = Ruby::start(RENDER);
    let mut render = |switch: &str, template: &[u8]| {
        let answer = ruby.judge(&[switch.as_bytes(), b"\n", template].concat());
        answer.unwrap_or_else(|error| panic!("{}\n{error}", String::from_utf8_lossy(template)))
    };
    let (mut switched, mut total) = (0, 0);
    for code in TEMPLATES.iter().flat_map(|code| [code.to_string(), format!("\u{FEFF}{}", code.replace('\n', "\r\n"))])
    {
        let (source, mutants) = (Source::new(PATH, code.as_str()), mutants_at(PATH, &code, &with_operators("all")));
        let layout = Layout::of(&source, mutants.iter().map(Mutant::edits));
        let instrumented = layout.render(&source, 0);
        let entered = |plain: String| plain.replacen("[false", "[true", 1);
        assert_eq!(render("-1", &instrumented), entered(render("-1", &source.bytes)), "{code}");
        for (mutant, placement) in mutants.iter().zip(&layout.placements) {
            let edited = applied(&mutant.edit, &code);
            let expected = entered(render("-1", edited.as_bytes()));
            assert_eq!(render("-1", &layout.splice(&source, &[&mutant.edit], 0)), expected, "{edited}");
            assert!(!placement.at_load, "{edited}");
            total += 1;
            if let Some(branch) = placement.branch {
                assert_eq!(render(&format!("{} {branch}", placement.probe), &instrumented), expected, "{edited}");
                switched += 1;
            }
        }
    }
    assert!(switched * 10 > total * 9, "only {switched} of {total} mutants were switched");
}

#[test]
fn each_output_tag_has_one_mutant_that_prints_nothing() {
    assert_eq!(
        kept("<%= a do %><%== b.c -%><% end %><% d %><%%= e %><%#= f %>", "view,statement"),
        [
            "<%= nil and a do %><%== b.c -%><% end %><% d %><%%= e %><%#= f %>",
            "<%= a do %><%== nil -%><% end %><% d %><%%= e %><%#= f %>",
            "<%= a do %><%== b.c -%><% end %><% nil %><%%= e %><%#= f %>",
        ]
    );
}

#[test]
fn what_is_as_fixed_as_the_html_is_left_out() {
    assert!(kept("<%= t(\".a\") %><%= image_tag \"b.png\", size: 1 %>", "view,literal").is_empty());
    assert!(kept("<% @a = b ? \"c\" : \"d\" %><%= tag.meta name: \"e\" %>", "view,literal").is_empty());
    assert_eq!(kept("<%= tag.b(c, cached: true) %>", "view,boolean"), ["<%= nil %>"]);
    assert_eq!(kept("<%= link_to \"a\", b_path(\"c\") %>", "literal"), ["<%= link_to \"a\", b_path(\"\") %>"]);
}

#[test]
fn looks_wording_and_titles_have_no_mutants() {
    for code in [
        r#"<p class="a <%= "b" if c > 1 %>" style='<%= d %>' aria-label="<%= e %>">"#,
        r#"<% content_for :title, a.name %><% @page_title = "Edit #{b}" %><% @c = t(".d") %>"#,
        r#"<%= f.label :a, t(".b") %><%= f.submit %><%= link_to "f", '#' %><%= I18n.t("c") %><%= title l(:d) %><%= image_url("e.png") %>"#,
        r#"<% content_for :head do %><%= tag.b class: "a" do %>b<%= icon "c" %><% end %><% end %>"#,
        r#"<% @page_title = name_of(a) %><%= link_to "Back", notes_path %><%= link_back %><%= avatar_tag a.first %>"#,
        r#"<%= image_tag a.b? ? a : "c.svg", aria: { hidden: true } %>"#,
        r#"<% if a.any? && b.any? %> <hr class="c"> <% end %><% unless d %><br/><% end %>"#,
    ] {
        assert_eq!(kept(code, "default,view"), [""; 0], "{code}");
    }
    for code in [r#"<%= tag.b a, class: (b ? "c" : "d") %>"#, r#"<%= a.join(", ").capitalize %>"#, r#"<%= a.b %>"#] {
        assert_eq!(kept(code, "default,view"), ["<%= nil %>"], "{code}");
    }
}

#[test]
fn an_edit_that_could_only_raise_is_left_out() {
    let code = "json.partial! 'a', list: []\njson.cache!('b') { json.array! c, partial: 'd' }";
    let mutants = mutants_at("app/views/a.json.jbuilder", code, &with_operators("literal"));
    assert_eq!(mutants.iter().map(|mutant| mutant.ignored.is_some()).collect::<Vec<_>>(), [true; 4]);
}

#[test]
fn what_decides_or_shows_data_keeps_its_mutants() {
    for code in ["<%= image_tag a.photo %>", r#"<%= link_to "a", note_path(b) %>"#, "<%= link_to a.name, b_path %>"] {
        assert_eq!(kept(code, "view"), ["<%= nil %>"], "{code}");
    }
    for markup in ["<p>b</p>", r#"<div data-b="c"></div>"#, "<hr><%= b %>", "<%= link_back %>"] {
        assert_eq!(kept(&format!("<% if a %>{markup}<% end %>"), "conditional").len(), 2, "{markup}");
    }
    for code in [r#"<p class="a" id="<%= b %>">"#, "<%= a.label %>", "<%= content_for :a %>", "<%= f.text_field :a %>"]
    {
        assert_eq!(kept(code, "view").len(), 1, "{code}");
    }
    for code in [r#"<%= a["b"] %>"#, r#"<%= a.price_in("b") %>"#, r#"<%= turbo_stream.remove "a" %>"#] {
        assert_eq!(kept(code, "literal").len(), 1, "{code}");
    }
}

#[test]
fn a_tag_that_prints_on_a_condition_has_only_that_forced() {
    assert_eq!(kept(r#"<%= "a" if b %>"#, "default,view"), [r#"<%= "a" if true %>"#, r#"<%= "a" if false %>"#]);
}

#[test]
fn a_comment_tag_disables_its_line_or_what_follows() {
    let code = "<%= a %><%# mutagen:disable %>\n<%= b %>\n  <%# mutagen:disable view -- dull -%>\n<%= c %>\n\
                <% # mutagen:enable %>\n<%= d %>";
    let reasons: Vec<_> = mutants_at(PATH, code, &with_operators("view")).into_iter().map(|it| it.ignored).collect();
    let reason = |rest| Some(format!("disabled by the mutagen:disable comment at line {rest}"));
    assert_eq!(reasons, [reason("1"), None, reason("3: dull"), None]);
}

#[test]
fn an_id_outlives_changes_to_the_markup() {
    let first_id = |code| mutants_at(PATH, code, &with_operators("view")).remove(0).id;
    assert_eq!(first_id("<%= a do %>b<% end %>"), first_id("<p>\n<%= a do %>c<%= d %><% end %>"));
}

#[test]
fn jbuilder_is_a_view_of_plain_ruby() {
    let mutants = mutants_at("app/views/a/show.json.jbuilder", "json.b c\n", &MutationSettings::default());
    assert_eq!((&*mutants[0].subject, &*mutants[0].description), ("a/show.json.jbuilder", "removed `json.b c`"));
}

#[test]
fn a_broken_template_is_named_with_its_own_line() {
    let catalog = Catalog::build(vec![Source::new(PATH, "<p>\n<% if a %>\n<%= ) %>")], &MutationSettings::default());
    assert!(catalog.unwrap().unparsed[0].reason.starts_with("syntax error at line 3, column 5"));
}
